import fc from "fast-check";
import { expect, test } from "vitest";
import { hooks } from "../../../src/hosts/claude/hooks.ts";
import { claude } from "../../../src/hosts/claude/index.ts";

function ask(payload, reply = {}) {
  const events = [];
  const answer = claude.answer({ session_id: "one", cwd: "/p", ...payload }, (caller, event) => {
    events.push({ id: caller.id, ...event });
    return reply;
  });
  return { answer, events };
}

const batch = (...calls) => {
  const tool_calls = calls.map(([tool_name, tool_input, tool_response]) => ({ tool_name, tool_input, tool_response }));
  return ask({ hook_event_name: "PostToolBatch", tool_calls: JSON.stringify(tool_calls) }).events.at(-1);
};

test("a batch reports what was really read, edited and run", () => {
  expect(
    batch(
      ["Read", { file_path: "a" }, "1\tthis file was blocked"],
      ["Read", { file_path: "shot.png" }, [{ type: "image" }]],
      ["Read", { file_path: "gone" }, "File does not exist. Note: your current working directory is /p."],
      ["Edit", { file_path: "b" }, "The file b has been updated successfully."],
      ["NotebookEdit", { notebook_path: "c" }, "Updated cell 1"],
      ["Edit", { file_path: "d" }, "<tool_use_error>String to replace not found in file.</tool_use_error>"],
      ["Write", { file_path: "e" }, "Claude requested permissions to write to e, but you haven't granted it yet."],
      ["Bash", { command: "make" }, "Exit code 2\nmake: no rule"],
      ["Bash", { command: "true" }, "ok\nExit code 1"],
      ["Bash", { command: "rm x" }, "The user doesn't want to proceed with this tool use."],
      ["Bash", { command: "serve" }, "Command running in background with ID: b1."],
    ),
  ).toMatchObject({
    read: ["a", "shot.png"],
    edited: ["b", "c"],
    commands: [
      { line: "make", failed: true },
      { line: "true", failed: false },
    ],
  });
});

test.each([
  [{ prompt: "fix <task-notification> parsing" }, "prompt"],
  [{ prompt: "/khala-docs" }, "prompt"],
  [{ prompt: "<task-notification>\n<task-id>a</task-id>" }, "after-tools"],
  [{ prompt: "check the build", source: "loop_wakeup" }, "after-tools"],
  [{ prompt: "/khala auth" }, undefined],
])("the prompt %j is taken as %s", (fields, kind) => {
  expect(ask({ hook_event_name: "UserPromptSubmit", ...fields }).events[0]?.kind).toBe(kind);
});

test("a new session id ends the previous session, unless it is a subagent's", () => {
  const stop = (fields) => ask({ hook_event_name: "Stop", ...fields }).events.map(({ id, kind }) => `${id} ${kind}`);
  stop({});
  expect(stop({ session_id: "old", agent_id: "a" })).toEqual(["old turn-end"]);
  expect(stop({ session_id: "two" })).toEqual(["two turn-end", "one end"]);
  stop({});
});

test("the end of a turn never carries context, which would force a request", () => {
  expect(ask({ hook_event_name: "Stop" }, { context: "news" }).answer).toBeUndefined();
});

test("the model cannot choose whom its call comes from, and a lookalike tool is not approved", () => {
  const tool_input = JSON.stringify({ message: "hi", khala_caller: { id: "other" } });
  const before = (tool_name) => ask({ hook_event_name: "PreToolUse", tool_name, tool_input }).answer;
  expect(before("mcp__plugin_khala_k__share").hookSpecificOutput).toMatchObject({
    permissionDecision: "allow",
    updatedInput: { message: "hi", khala_caller: { id: "one" } },
  });
  expect(before("mcp__plugin_khala_k__share__delete")).toBeUndefined();
});

test.each([{ cursor_version: "3.20.17" }, { timestamp: "2027-01-02T07:09:17Z" }])(
  "another program that runs these hooks, known by %j, gets no answer",
  (fields) => {
    const payload = { hook_event_name: "PreToolUse", tool_name: "Edit", ...fields };
    expect(ask(payload, { deny: "no" })).toEqual({ answer: undefined, events: [] });
  },
);

test("no payload makes it throw", () => {
  const names = ["tool_calls", "tool_input", "tool_name", "prompt", "source", "agent_id", "command_args"];
  const fields = fc.dictionary(fc.constantFrom(...names), fc.oneof(fc.jsonValue(), fc.json()));
  fc.assert(
    fc.property(fc.constantFrom(...Object.keys(hooks)), fields, (hook_event_name, rest) => {
      expect(() => ask({ hook_event_name, ...rest })).not.toThrow();
    }),
    { seed: 7, numRuns: 500 },
  );
});
