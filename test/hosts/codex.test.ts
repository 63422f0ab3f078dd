import { describe, expect, test } from "vitest";
import { hooks } from "../../src/hosts/codex/hooks.ts";
import { codex } from "../../src/hosts/codex/index.ts";
import { decoded } from "./decoded.ts";

const hook = (hook_event_name, fields = {}, reply = {}, threadId = "s1") =>
  decoded(codex, { hook_event_name, session_id: "s1", cwd: "/p", ...fields }, reply, { threadId });

describe("the command", () => {
  test.for([
    ["$khala", ""],
    ["  $khala auth fix\nbob's $HOME ", "auth fix\nbob's $HOME"],
    ["[$khala](/home/a (b)/.codex/skills/khala/SKILL.md) auth", "auth"],
  ])("%j", ([prompt, args]) => {
    expect(hook("UserPromptSubmit", { prompt }).events).toEqual([{ kind: "command", args }]);
  });

  test.for(["$khalab", "what does $khala do?", "/khala auth"])("%j is a prompt", (prompt) => {
    expect(hook("UserPromptSubmit", { prompt }).events).toEqual([{ kind: "prompt", text: prompt }]);
  });
});

test("another thread under the session's id is a subagent", () => {
  const caller = { host: "codex", id: "s1", cwd: "/p", conversation: {} };
  expect(hook("PostToolUse").callers).toEqual([caller]);
  expect(hook("PostToolUse", {}, {}, "t2").callers).toEqual([{ ...caller, agent: "t2" }]);
  expect(codex.caller({ sessionId: "s1", threadId: "t2" })).toMatchObject({ id: "s1", agent: "t2" });
  expect(codex.caller({ "x-codex-turn-metadata": { session_id: "s1" }, threadId: "s1" })).toMatchObject({ id: "s1" });
  expect(codex.caller({ threadId: "t2" })).toBeUndefined();
});

test("an answer holds only the keys that its event allows", () => {
  expect(hook("PostToolUse").answer).toBeUndefined();
  expect(hook("Stop", {}, { context: "news", notice: "hello" }).answer).toStrictEqual({ systemMessage: "hello" });
});

test("the hook definitions that users have trusted do not change", () => {
  const group = (fields, matcher?, timeout = 15) => {
    const input = Object.fromEntries(
      `hook_event_name session_id cwd ${fields}`.match(/\w+/g).map((f) => [f, `\${${f}}`]),
    );
    return { matcher, hooks: [{ type: "mcp_tool", server: "khala", tool: "hook", input, timeout }] };
  };
  expect(hooks).toEqual({
    SessionStart: group("source"),
    UserPromptSubmit: group("prompt transcript_path"),
    PreToolUse: group("tool_name tool_input", "apply_patch|Bash"),
    PostToolUse: group("tool_name tool_input tool_response"),
    SubagentStart: group(""),
    Stop: group(""),
    Interrupt: group("", undefined, 3),
  });
});
