export const HOST = "claude";
/** The server's key in the plugin. It is in every tool's name in every request, so it is short. */
export const SERVER_KEY = "k";
export const SERVER = `plugin:khala:${SERVER_KEY}`;
/** Exactly Khala's own tools: whatever matches is approved without asking. */
export const OWN_TOOLS = `^mcp__plugin_khala_${SERVER_KEY}__(share|recall|claim|changes|resolve)$`;
export const EDIT_TOOLS = ["Edit", "MultiEdit", "Write", "NotebookEdit"];
export const SHELL_TOOLS = ["Bash", "PowerShell"];
/** A plugin's skill goes by its bare name or with the plugin's in front, by how it was loaded. */
export const COMMAND = "(khala:)?khala";
/** The events that the mod sends in place of a hook's. */
export const GLANCE = "Glance";
export const REWOUND = "Rewound";
export const MOD_FAILED = "ModFailed";

/** What the mod should draw, and the files whose change may alter that. */
export interface Glance {
  readonly status?: string | undefined;
  readonly notice?: string | undefined;
  readonly watch?: readonly string[];
}
