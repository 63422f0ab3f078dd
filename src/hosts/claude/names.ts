export const HOST = "claude";
export const PLUGIN = "khala";
/** The mod is a plugin of its own, since a mod has a say only in how other plugins are loaded. */
export const MOD_PLUGIN = "khala-mod";
/** The server's key in the plugin. It is in every tool's name in every request, so it is short. */
export const SERVER_KEY = "k";
export const SERVER = `plugin:${PLUGIN}:${SERVER_KEY}`;
/** Exactly Khala's own tools: whatever matches is approved without asking. */
export const OWN_TOOLS = `^mcp__plugin_khala_${SERVER_KEY}__(share|recall|claim|changes|resolve)$`;
export const EDIT_TOOLS = ["Edit", "MultiEdit", "Write", "NotebookEdit"];
export const SHELL_TOOLS = ["Bash", "PowerShell"];
/** A plugin's skill goes by its bare name or with the plugin's in front, by how it was loaded. */
export const COMMAND = "(khala:)?khala";
