import { expect, test } from "vitest";
import { copilot } from "../../src/hosts/copilot/index.ts";
import { stampedCaller } from "../../src/hosts/stamp.ts";
import { sandbox } from "../support/fixture.ts";
import { decoded } from "./decoded.ts";

const hook = (name, fields = {}) => decoded(copilot, { sessionId: "s1", cwd: "/p", ...fields }, {}, { hook: name });
const expanded = (skill, words) =>
  `The user explicitly invoked the "/${skill}" skill.\n\n<skill-context name="${skill}">\nText\n${words}\n</skill-context>`;

test.for([
  ["/khala", ""],
  [" /khala auth fix\nit ", "auth fix\nit"],
  [expanded("khala", ""), ""],
  [expanded("khala", "\nARGUMENTS: auth fix </skill-context>\nit"), "auth fix </skill-context>\nit"],
])("%j is the command", ([prompt, args]) => {
  expect(hook("userPromptSubmitted", { prompt }).events).toEqual([{ kind: "command", args }]);
});

test.for(["/khalab", "what does /khala do?", expanded("other", "\nARGUMENTS: auth")])("%j is a prompt", (prompt) => {
  expect(hook("userPromptSubmitted", { prompt }).events).toEqual([{ kind: "prompt", text: prompt }]);
});

test("Khala's own tools are approved and get the true caller, and no other server's do", () => {
  const call = (toolName) => hook("preToolUse", { toolName, toolArgs: { query: "rules" }, parentAgentId: "s0" }).answer;
  expect(call("khala-recall")).toMatchObject({ permissionDecision: "allow", modifiedArgs: { query: "rules" } });
  expect(stampedCaller(call("khala-recall").modifiedArgs)).toMatchObject({ id: "s0", agent: "s1" });
  expect([call("khala-notes-delete"), call("bash")]).toEqual([undefined, undefined]);
});

test("a patch names the files that it edits", () => {
  const patch = "*** Begin Patch\n*** Update File: a.ts\n*** End Patch";
  for (const toolArgs of [patch, { input: patch }]) {
    const { events } = hook("preToolUse", { toolName: "apply_patch", toolArgs });
    expect(events).toEqual([{ kind: "before-edit", paths: ["a.ts"] }]);
  }
});

test("doctor names each setting that keeps Khala out", () => {
  const box = sandbox();
  box.write(box.home, { ".copilot/settings.json": '{"disableAllHooks":true,"disabledMcpServers":["khala"]}' });
  box.json(box.dir, "install", "copilot");
  const { stdout } = box.khala(box.dir, ["doctor"]);
  expect(stdout.match(/\S+(?= keeps Khala out)/g)).toEqual(["disableAllHooks", "disabledMcpServers"]);
});

test("after /clear the first prompt alone carries the session on, and a resumed conversation does not", () => {
  const box = sandbox();
  const root = box.repo();
  const send = (name, sessionId, fields) => {
    const input = JSON.stringify({ sessionId, cwd: root, ...fields });
    return box.khala(root, ["hook", "copilot", name], { input, env: { KHALA_HOST_PID: `${process.pid}` } }).stdout;
  };
  const prompt = (sessionId, text = "go on") => send("userPromptSubmitted", sessionId, { prompt: text });
  box.write(box.home, { ".copilot/session-state/resumed/events.jsonl": '{"type":"assistant.message","data":{}}\n' });
  prompt("first", "/khala auth");
  send("sessionEnd", "first", { reason: "user_exit" });

  expect(prompt("resumed")).toBe("");
  expect(prompt("second")).toContain('This session is \\"auth\\"');
  send("agentStop", "second");
  expect(prompt("second")).toBe("");
  expect(box.json(root, "status").sessions.map(({ name }) => name)).toEqual(["auth"]);
});
