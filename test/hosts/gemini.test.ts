import { expect, test } from "vitest";
import { gemini } from "../../src/hosts/gemini/index.ts";
import { stampedCaller } from "../../src/hosts/stamp.ts";
import { decoded } from "./decoded.ts";

const hook = (hook_event_name, fields = {}) =>
  decoded(gemini, { hook_event_name, session_id: "s1", cwd: "/p", ...fields });

test.for([
  ["Output: (empty)\nExit Code: 3\nProcess Group PGID: 9", true],
  ["Output: (empty)\nSignal: 9\nProcess Group PGID: 9", true],
  ["Output: fine\nProcess Group PGID: 9", false],
  ["Output: a log\nExit Code: 3\nand more of it\nProcess Group PGID: 9", false],
] as const)("a command that reports %j failed: %s", ([report, failed]) => {
  const tool_response = { llmContent: `<untrusted_context>\n${report}\n</untrusted_context>` };
  const { events } = hook("AfterTool", {
    tool_name: "run_shell_command",
    tool_input: { command: "make" },
    tool_response,
  });
  expect(events).toMatchObject([{ silent: false, commands: [{ line: "make", failed }] }]);
});

test("a tool that failed has edited nothing, and carries no news", () => {
  const call = { tool_name: "replace", tool_input: { file_path: "a.ts" }, tool_response: { error: { message: "No" } } };
  expect(hook("AfterTool", call).events).toMatchObject([{ kind: "after-tools", silent: true, edited: [] }]);
});

test("only the compression that the user asks for counts", () => {
  expect(hook("PreCompress", { trigger: "auto" }).events).toEqual([]);
  expect(hook("PreCompress", { trigger: "manual" }).events).toEqual([{ kind: "compacted", silent: true }]);
});

test("Khala's own tools get the true caller, whatever the model wrote, and no other server's do", () => {
  const tool_input = { query: "rules", khala_caller: { host: "gemini", id: "another", cwd: "/q" } };
  const call = (server_name) => hook("BeforeTool", { tool_input, mcp_context: { server_name } }).answer;
  const stamped = call("khala").hookSpecificOutput.tool_input;
  expect(stamped.query).toBe("rules");
  expect(stampedCaller(stamped)).toMatchObject({ id: "s1", cwd: "/p" });
  expect(call("khala_notes")).toBeUndefined();
});
