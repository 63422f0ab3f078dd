import { COMMAND_PROMPT } from "../command-text.ts";

export const HOST = "gemini";
export const SERVER = "khala";
export const EDIT_TOOLS = ["write_file", "replace"];
export const SHELL_TOOL = "run_shell_command";
export const DELEGATE_TOOL = "invoke_agent";
/** Hooks see a command only as the prompt that it expands to. The user's words follow this. */
export const COMMAND_PREFIX = `${COMMAND_PROMPT}\n\n/khala`;
