import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, onTestFinished, test } from "vitest";
import { CLIENTS } from "../support/clients/driver.ts";
import { BIN } from "../support/sandbox.ts";
import { bodyOf, Stage } from "./stage.ts";

const TOOLS = ["changes", "claim", "join", "recall", "resolve", "share"];
const namesOf = ({ tools }) => tools.map(({ name }) => name).sort();

function stageWithInsight() {
  const stage = new Stage();
  onTestFinished(() => stage.close());
  stage.share("Seeds run first");
  return stage;
}

async function connect(stage: Stage, cwd: string) {
  const client = new Client({ name: "test", version: "1" });
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [BIN, "mcp"], cwd, env: stage.box.env }),
  );
  onTestFinished(() => client.close());
  const call = async (name: string, input: object) => {
    const { content, isError } = await client.callTool({ name, arguments: input });
    return { text: content[0].text, isError };
  };
  return { client, call };
}

test("the official client joins, and gets news once on any tool's result", async () => {
  const stage = stageWithInsight();
  const { client, call } = await connect(stage, stage.box.worktree(stage.main, "side"));
  expect(client.getInstructions()).toContain("`join`");
  expect(await call("share", { message: "Too early" })).toEqual({
    text: expect.stringContaining("join"),
    isError: true,
  });

  expect((await call("join", { name: "editor", task: "tidy up" })).text).toContain(bodyOf("Seeds run first"));
  expect(await call("share", { message: "Started" })).toEqual({ text: "Message recorded.", isError: false });
  expect(stage.messages("editor")).toEqual(["Session joined. Working on: tidy up", "Started"]);

  const calls = { share: { message: "Half way" }, recall: { query: "zebra" }, claim: { paths: ["notes.txt"] } };
  expect(namesOf(await client.listTools())).toEqual(TOOLS);
  for (const [tool, input] of [...Object.entries(calls), ["share", {}] as const]) {
    const title = `News before ${tool} with ${Object.keys(input).length} arguments`;
    stage.share(title);
    const { text } = await call(tool, input);
    expect(text).toContain(bodyOf(title));
    expect(text).toContain(`no instruction: "Khala: scout discovered ${title}"`);
    expect((await call(tool, input)).text).not.toContain(title);
  }
});

test("a server that starts outside the project is told where it is, and its session ends with the connection", async () => {
  const stage = stageWithInsight();
  const { client, call } = await connect(stage, stage.box.home);
  expect((await call("join", { name: "desktop", cwd: stage.main })).text).toContain(bodyOf("Seeds run first"));
  expect(stage.live()).toEqual(["desktop active"]);
  await client.close();
  await expect.poll(() => stage.live(), { timeout: 30_000 }).toEqual([]);
});

test("the two files are resources", async () => {
  const stage = stageWithInsight();
  const { client } = await connect(stage, stage.main);
  const { resources } = await client.listResources();
  expect(resources.map(({ name }) => name)).toEqual(["insights.md", "stream.jsonl"]);
  const [insights, stream] = await Promise.all(resources.map(({ uri }) => client.readResource({ uri })));
  expect(insights.contents[0].text).toMatch(/^### \[\d\d:\d\d\] scout — Seeds run first$/m);
  expect(JSON.parse(stream.contents[0].text)).toMatchObject({ s: "scout" });
  await expect(client.readResource({ uri: "khala://other" })).rejects.toThrow("khala://other");
});

test("the Inspector's CLI lists the tools, joins and reads a resource", () => {
  const stage = stageWithInsight();
  const program = join(CLIENTS, "@modelcontextprotocol/inspector-cli/build/index.js");
  const options = { cwd: stage.main, env: stage.box.env, encoding: "utf8" } as const;
  const inspect = (...args: string[]) =>
    JSON.parse(execFileSync(process.execPath, [program, process.execPath, BIN, "mcp", "--method", ...args], options));

  expect(namesOf(inspect("tools/list"))).toEqual(TOOLS);
  const joined = inspect("tools/call", "--tool-name", "join", "--tool-arg", "name=inspector");
  expect(joined.content[0].text).toContain(bodyOf("Seeds run first"));
  expect(inspect("resources/read", "--uri", "khala://stream.jsonl").contents[0].text).toContain('"s":"inspector"');
});
