import { COMMAND, EDIT_TOOLS, OWN_TOOLS, SERVER, SHELL_TOOLS } from "./names.ts";

const TRANSCRIPT_PATH = "transcript_path";
const CALLER = ["hook_event_name", "session_id", "agent_id", "cwd", "prompt_id"];

/** A call to the running server, so no process starts. Only the named fields of the payload travel. */
function call(fields: readonly string[]): object {
  const input = Object.fromEntries([...CALLER, ...fields].map((field) => [field.split(".").at(-1), `\${${field}}`]));
  // Under another name, since its own tells a command hook from this kind.
  input.transcript = `\${${TRANSCRIPT_PATH}}`;
  // Without `onFailure`, the client may block a prompt or a tool call when it loses the server.
  return { type: "mcp_tool", server: SERVER, tool: "hook", input, timeout: 15, onFailure: "continue" };
}

function hook(matcher: string | undefined, ...fields: string[]): object {
  return { matcher, hooks: [call(fields)] };
}

/**
 * Claude Code tries `if` on each command of a line, and calls nothing where none matches. It does not look into a
 * here-document, so the shells that may be given one are listed too.
 */
const SHELL_FILTERS = ["*git*", "*rm -*", "rm * -*", "sh", "bash", "bash -*"];

function shellHook(tool: string): object {
  const toServer = call(["tool_name", "tool_input.command", "tool_use_id"]);
  return { matcher: tool, hooks: SHELL_FILTERS.map((filter) => ({ ...toServer, if: `${tool}(${filter})` })) };
}

export const hooks = {
  UserPromptExpansion: [hook(`^${COMMAND}$`, "command_name", "command_args")],
  UserPromptSubmit: [hook(undefined, "prompt", "source", "session_title")],
  PreToolUse: [
    hook(EDIT_TOOLS.join("|"), "tool_name", "tool_input.file_path", "tool_input.notebook_path"),
    ...SHELL_TOOLS.map(shellHook),
    hook(OWN_TOOLS, "tool_name", "tool_input", "tool_use_id"),
  ],
  PostToolBatch: [hook(undefined, "tool_calls")],
  SubagentStart: [hook(undefined)],
  Stop: [hook(undefined)],
  StopFailure: [hook(undefined)],
  // The server is not connected at launch or at exit, where a hook would fail on screen.
  SessionStart: [hook("clear|compact", "source", "session_title")],
  SessionEnd: [hook("clear|resume", "reason")],
};

/** The one hook that starts a process, since no server is connected yet. `line` runs `khala hook claude`. */
export function launchHook(line: string): object {
  return { matcher: "startup|resume|fork", hooks: [{ type: "command", command: line, timeout: 15 }] };
}
