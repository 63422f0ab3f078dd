import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { gemini } from "../../src/hosts/gemini/index.ts";
import { COMMAND_PREFIX } from "../../src/hosts/gemini/names.ts";
import { stampedCaller } from "../../src/hosts/stamp.ts";
import { sandbox } from "../support/fixture.ts";
import { ROOT } from "../support/sandbox.ts";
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

test("the spawned hook loads neither the argument parser nor the MCP SDK", () => {
  const box = sandbox();
  const cwd = box.repo();
  box.write(box.dir, {
    "spy.cjs": 'process.on("exit", () => console.error(JSON.stringify(Object.keys(require.cache))));',
  });
  const input = JSON.stringify({
    hook_event_name: "BeforeAgent",
    session_id: "s1",
    cwd,
    prompt: `${COMMAND_PREFIX} a`,
  });
  const env = { NODE_OPTIONS: `--require ${JSON.stringify(join(box.dir, "spy.cjs"))}` };
  const { stdout, stderr } = box.khala(cwd, ["hook", "gemini"], { input, env });
  expect(JSON.parse(stdout).systemMessage).toContain("joined as a");

  const librariesIn = (files: string[]) =>
    ["commander.help", "notifications/initialized"].filter((sign) =>
      files.some((file) => readFileSync(file, "utf8").includes(sign)),
    );
  const chunks = join(ROOT, "dist/chunks");
  expect(librariesIn(readdirSync(chunks).map((file) => join(chunks, file)))).toHaveLength(2);
  expect(librariesIn(JSON.parse(stderr))).toEqual([]);
});

test.for(["", "{", "null", '{"hook_event_name":"AfterTool","session_id":"s1","cwd":"/nowhere"}'])(
  "the spawned hook answers %j with silence and success",
  (input) => {
    const box = sandbox();
    expect(box.khala(box.dir, ["hook", "gemini"], { input })).toMatchObject({ status: 0, stdout: "", stderr: "" });
  },
);

test("doctor names each setting that keeps Khala out", () => {
  const box = sandbox();
  const settings = '{\n  // Mine\n  "hooksConfig": { "disabled": ["khala"] },\n  "mcp": { "allowed": ["other"] }\n}\n';
  box.write(box.home, { ".gemini/settings.json": settings });
  box.json(box.dir, "install", "gemini");
  const { status, stdout } = box.khala(box.dir, ["doctor"]);
  expect(status).toBe(1);
  expect(stdout.match(/\S+(?= keeps Khala out)/g)).toEqual(["hooksConfig.disabled", "mcp.allowed"]);
  box.json(box.dir, "uninstall");
  expect(readFileSync(join(box.home, ".gemini/settings.json"), "utf8")).toBe(settings);
});
