export const HOST = "opencode";
export const COMMAND = "khala";
/** Version 2 sets it. In version 1 the plugin does. */
export const SESSION_VARIABLE = "OPENCODE_SESSION_ID";
