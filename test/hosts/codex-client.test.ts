import { appendFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { codex, REVIEWED } from "../support/clients/codex.ts";
import { requireProgram } from "../support/fixture.ts";
import { BIN } from "../support/sandbox.ts";
import { newTeam } from "../sync/fixture.ts";
import { bodyOf, Stage } from "./stage.ts";

function newStage() {
  const stage = new Stage();
  onTestFinished(() => stage.close());
  stage.share("Seeds run first");
  return stage;
}

test("hooks run only after the user's own review, which doctor follows and a reinstall keeps", async (context) => {
  const tmux = requireProgram(context, "tmux");
  const stage = newStage();
  const theirs = { hooks: { Stop: [{ hooks: [{ type: "command", command: "true" }] }] } };
  stage.box.write(stage.box.home, { ".codex/hooks.json": JSON.stringify(theirs) });
  const unreviewed = (words: string[]) => words.filter((word) => word !== REVIEWED);
  const client = await stage.client({ ...codex, headless: (...args) => unreviewed(codex.headless(...args)) });
  const printed = (...args: string[]) => stage.box.khala(stage.main, args).stdout;

  expect(printed("install", "codex")).toContain("Hooks need review");
  expect(readFileSync(join(stage.box.home, ".codex/config.toml"), "utf8")).not.toContain("trusted_hash");
  expect(printed("doctor")).toContain("7 of Khala's hooks await your review");
  const [skipped] = (await client.run("$khala auth")).requests;
  expect(skipped.text).toContain("Khala is not running");
  expect(skipped.text).not.toContain(bodyOf("Seeds run first"));

  const terminal = await client.open(tmux, unreviewed(codex.terminal.start), /2\. Trust all/);
  terminal.press("Down");
  await terminal.shows("› 2. Trust all");
  terminal.press("Enter");
  await expect.poll(() => printed("doctor"), { timeout: 60_000 }).toContain("has your review");
  await terminal.close();

  stage.khala("install", "codex");
  expect((await client.run("$khala auth")).requests[0].added).toContain(bodyOf("Seeds run first"));

  // As after an upgrade that changed the hooks.
  const config = join(stage.box.home, ".codex/config.toml");
  writeFileSync(config, readFileSync(config, "utf8").replaceAll("sha256:", "sha256:0"));
  expect(printed("doctor")).toContain("7 of Khala's hooks await your review");
}, 400_000);

test("the sandboxed shell of a worktree can read the store, and is told why it cannot write", async () => {
  const stage = newStage();
  // Such a run has no transcript, which must not fail the hook that asks for its path.
  const client = await stage.client({ ...codex, headless: (...args) => [...codex.headless(...args), "--ephemeral"] });
  const steps = ["insights", "log Hello"].map((args) => ({ shell: `node '${BIN}' ${args}` }));
  const [first, read, written] = (await client.run("$khala auth", { steps })).requests;
  expect(first.added).toContain('This session is "auth"');
  expect(read.added).toContain(bodyOf("Seeds run first"));
  expect(written.added).toMatch(/Could not .*`share`/);
  expect(stage.messages("auth")).not.toContain("Hello");
});

test("two terminals of one shared server are two sessions, each in its own checkout", async (context) => {
  const tmux = requireProgram(context, "tmux");
  const stage = newStage();
  const client = await stage.client(codex);
  const folders = { one: client.cwd, two: join(stage.main, "billing") };
  const trust = Object.values(folders).map((cwd) => `\n[projects.${JSON.stringify(cwd)}]\ntrust_level = "trusted"\n`);
  appendFileSync(join(stage.box.home, ".codex/config.toml"), trust.join(""));
  const [node, program] = codex.terminal.start;
  // What the daemon runs, without its copy of the client and its updater.
  const socket = join(stage.box.dir, "socket");
  client.background([node, program, "app-server", "--listen", `unix://${socket}`]);
  await expect.poll(() => existsSync(socket), { timeout: 60_000 }).toBe(true);

  for (const [name, cwd] of Object.entries(folders)) {
    const input = { title: `Finding ${name}`, body: bodyOf(name), paths: ["tax.txt"] };
    const { closing } = client.model.play({ steps: [{ khala: "share", input }] });
    const start = [node, program, REVIEWED, "--remote", `unix://${socket}`, "-C", cwd, `$khala ${name}`];
    await client.open(tmux, start, new RegExp(closing));
  }
  await expect.poll(() => stage.live(), { timeout: 30_000 }).toEqual(["one idle", "two idle"]);
  expect(stage.khala("insights").insights.slice(1)).toMatchObject([
    { session: "one", branch: "on-codex", paths: ["tax.txt"] },
    { session: "two", branch: "main", paths: ["billing/tax.txt"] },
  ]);
}, 400_000);

test("the server finds the store under KHALA_DIR and the sync key under XDG_CONFIG_HOME", async (context) => {
  const { url } = await newTeam(context).server();
  const stage = newStage();
  const { box } = stage;
  Object.assign(box.env, { KHALA_DIR: box.folder("store"), XDG_CONFIG_HOME: box.folder("config") });
  const client = await stage.client(codex);
  stage.khala("sync", "init", url);
  stage.share("Moved store");
  expect(stage.khala("sync", "status").backlog).toBe(2);
  const [first] = (await client.run("$khala auth", { steps: [{ shell: "sleep 5" }] })).requests;
  expect(first.added).toContain(bodyOf("Moved store"));

  const clone = join(box.dir, "clone");
  box.git(box.dir, "clone", "-q", stage.main, clone);
  const { invite } = stage.khala("sync", "invite");
  delete box.env.KHALA_DIR;
  box.json(clone, "sync", "join", invite);
  expect(box.json(clone, "insights").insights).toMatchObject([{ title: "Moved store" }]);
});
