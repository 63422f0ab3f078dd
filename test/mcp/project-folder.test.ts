import { existsSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, onTestFinished, test } from "vitest";
import { sandbox } from "../support/fixture.ts";
import { BIN } from "../support/sandbox.ts";

async function connect(box, cwd, roots = undefined, options = {}) {
  const client = new Client({ name: "test", version: "1" }, { capabilities: roots ? { roots: {} } : {}, ...options });
  if (roots)
    client.setRequestHandler("roots/list", () => ({ roots: roots.map((path) => ({ uri: pathToFileURL(path).href })) }));
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [BIN, "mcp"], cwd, env: box.env }));
  onTestFinished(() => client.close());
  const joinWith = (input = {}) => client.callTool({ name: "join", arguments: { name: "desk", ...input } });
  return { client, joinWith };
}

const refusal = (text) => ({ isError: true, content: [{ text: expect.stringContaining(text) }] });

test.each([
  ["2025", {}],
  ["2026", { versionNegotiation: { mode: { pin: "2026-07-28" } } }],
])("a client of %s that starts in the home folder works in its root", async (_, options) => {
  const box = sandbox();
  const root = box.repo("my 프로젝트");
  box.json(root, "share", "Seeds run first", "Body.", "--as", "db");
  const roots = [box.home, join(box.dir, "gone"), root, box.worktree(root, "a")];
  const { client, joinWith } = await connect(box, box.home, roots, options);
  expect((await client.readResource({ uri: "khala://insights.md" })).contents[0].text).toContain("Seeds run first");
  expect((await joinWith()).content[0].text).toContain("Seeds run first");
  await client.callTool({ name: "share", arguments: { message: "Hello" } });
  expect(box.json(root, "stream").stream.at(-1)).toMatchObject({ s: "desk", m: "Hello" });
  expect(existsSync(join(box.home, ".khala"))).toBe(false);
});

test("without a root it is refused, even where the home folder is a repository", async () => {
  const box = sandbox();
  box.git(box.home, "init", "-q");
  for (const roots of [undefined, []]) {
    const { client, joinWith } = await connect(box, box.home, roots);
    for (const cwd of [undefined, ".", box.home])
      expect(await joinWith({ cwd })).toMatchObject(refusal(`${box.home} is not a project`));
    await expect(client.readResource({ uri: "khala://insights.md" })).rejects.toThrow("is not a project");
  }
  expect(existsSync(join(box.home, ".khala"))).toBe(false);
});

test("the top of the file system is no project either", async () => {
  const { client } = await connect(sandbox(), "/");
  await expect(client.readResource({ uri: "khala://insights.md" })).rejects.toThrow("/ is not a project");
});

test("of several projects none is guessed", async () => {
  const box = sandbox();
  const roots = [box.repo("one"), box.repo("two")];
  const { joinWith } = await connect(box, box.home, roots);
  expect(await joinWith()).toMatchObject(refusal(roots.join(", ")));
  expect((await joinWith({ cwd: roots[1] })).isError).toBe(false);
  expect(roots.map((root) => existsSync(join(root, ".khala")))).toEqual([false, true]);
});

test("KHALA_DIR makes the folder that it starts in irrelevant", async () => {
  const box = sandbox();
  box.env.KHALA_DIR = join(box.dir, "store");
  expect((await (await connect(box, box.home)).joinWith()).isError).toBe(false);
  expect(existsSync(join(box.dir, "store/stream.jsonl"))).toBe(true);
});
