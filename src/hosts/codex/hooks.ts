export const SERVER = "khala";

/** A call to the running server, so no process starts. Naming a field that a payload lacks fails the hook. */
function hook(fields: readonly string[], matcher?: string, timeout = 15): object {
  const names = ["hook_event_name", "session_id", "cwd", ...fields];
  const input = Object.fromEntries(names.map((name) => [name, `\${${name}}`]));
  return {
    ...(matcher && { matcher }),
    hooks: [{ type: "mcp_tool", server: SERVER, tool: "hook", input, timeout }],
  };
}

/** Codex trusts a hook by the hash of its definition. Any change here makes every user review it again. */
export const hooks: Readonly<Record<string, object>> = {
  SessionStart: hook(["source"]),
  UserPromptSubmit: hook(["prompt", "transcript_path"]),
  PreToolUse: hook(["tool_name", "tool_input"], "apply_patch|Bash"),
  PostToolUse: hook(["tool_name", "tool_input", "tool_response"]),
  SubagentStart: hook([]),
  Stop: hook([]),
  // Codex allows this one no more than 3 s, and warns at every start of a longer time.
  Interrupt: hook([], undefined, 3),
};
