import { COMMAND, EDIT_TOOLS, OWN_TOOLS, SERVER } from "./names.ts";

const TRANSCRIPT_PATH = "transcript_path";
const CALLER = ["hook_event_name", "session_id", "agent_id", "cwd", "prompt_id"];

/** A call to the running server, so no process starts. Only the named fields of the payload travel. */
function hook(matcher: string | undefined, ...fields: string[]): object {
  const input = Object.fromEntries([...CALLER, ...fields].map((field) => [field.split(".").at(-1), `\${${field}}`]));
  // Under another name, since its own tells a command hook from this kind.
  input.transcript = `\${${TRANSCRIPT_PATH}}`;
  return { matcher, hooks: [{ type: "mcp_tool", server: SERVER, tool: "hook", input, timeout: 15 }] };
}

export const hooks = {
  UserPromptExpansion: [hook(`^${COMMAND}$`, "command_name", "command_args")],
  UserPromptSubmit: [hook(undefined, "prompt", "source", "session_title")],
  PreToolUse: [
    hook(EDIT_TOOLS.join("|"), "tool_name", "tool_input.file_path", "tool_input.notebook_path"),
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
