import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { opencode } from "../support/clients/opencode.ts";
import { requireProgram, sandbox } from "../support/fixture.ts";
import { ROOT } from "../support/sandbox.ts";
import { NatsServer } from "../sync/nats.ts";
import { bodyOf, Stage } from "./stage.ts";

test("the plugin imports no package", () => {
  const chunks = readdirSync(join(ROOT, "dist/chunks")).filter((file) => file.startsWith("opencode-"));
  const code = ["opencode.js", ...chunks.map((file) => `chunks/${file}`)]
    .map((file) => readFileSync(join(ROOT, "dist", file), "utf8"))
    .join("\n");
  const imported = Array.from(code.matchAll(/\b(?:from|import\(?)["`]([\w@./:-]+)["`]/g), ([, name]) => name);
  expect(imported).toContain("node:fs");
  expect(imported.filter((name) => !/^(node:|\.)/.test(name))).toEqual([]);
});

test("one process serves several sessions, and a new one can take over an idle one's name", async (context) => {
  const tmux = requireProgram(context, "tmux");
  const stage = new Stage();
  onTestFinished(() => stage.close());
  stage.crowd("Rounding happens per line", "billing/tax.txt");
  const client = await stage.client(opencode);
  // A model of this name edits by patches.
  const terminal = await client.open(tmux, [...opencode.terminal.start, "--model", "mock/gpt-5"]);

  const share = { khala: "share", input: { title: "Ports moved", body: bodyOf("Ports moved") } };
  const [first] = (await terminal.run("/khala one", { steps: [share] })).requests;
  const { parameters } = first.body.tools.find((tool) => tool.function.name === "khala_share").function;
  expect(parameters.required ?? []).toEqual([]);

  await terminal.command(opencode.terminal.clear);
  const patchText = "*** Begin Patch\n*** Update File: billing/tax.txt\n@@\n-first\n+changed\n*** End Patch";
  const { requests } = await terminal.run("/khala two", { steps: [{ tool: "apply_patch", input: { patchText } }] });
  expect(requests[0].added).toContain(bodyOf("Ports moved"));
  expect(requests[1].added).toContain(bodyOf("Rounding happens per line"));
  await expect.poll(() => stage.live(), { timeout: 30_000 }).toEqual(["one idle", "two idle"]);

  await terminal.command(opencode.terminal.clear);
  expect((await terminal.run("/khala two again")).requests[0].added).toContain('This session is "two"');
  await expect.poll(() => stage.live(), { timeout: 30_000 }).toEqual(["one idle", "two idle"]);
}, 400_000);

test("the plugin carries sync, in OpenCode's own runtime", async (context) => {
  const program = requireProgram(context, "nats-server");
  const [stage, elsewhere] = [new Stage(), sandbox()];
  onTestFinished(() => stage.close());
  const server = await NatsServer.start(program, elsewhere.folder("nats"));
  onTestFinished(() => server.kill());
  const clone = elsewhere.folder("clone");
  elsewhere.git(clone, "clone", "-q", stage.main, ".");
  elsewhere.json(clone, "sync", "join", stage.khala("sync", "init", server.url).invite);
  const client = await stage.client(opencode);

  const arrived = () => {
    elsewhere.json(clone, "sync", "run", "--once");
    return elsewhere.json(clone, "insights").insights.map(({ title }) => title);
  };
  const waitForIt = async () => {
    await expect.poll(arrived, { timeout: 60_000, interval: 500 }).toEqual(["Ports moved"]);
  };
  const share = { khala: "share", input: { title: "Ports moved", body: bodyOf("Ports moved") } };
  expect((await client.run("/khala one", { steps: [share, waitForIt] })).requests).toHaveLength(2);
});
