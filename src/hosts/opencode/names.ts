export const HOST = "opencode";
/** OpenCode sets none, so the plugin does. */
export const SESSION_VARIABLE = "KHALA_OPENCODE_SESSION";
