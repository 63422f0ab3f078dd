import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { requireProgram } from "../support/fixture.ts";
import { BIN, ROOT } from "../support/sandbox.ts";
import { block, byHand, line, project, SOON, titlesOf } from "./project.ts";

const TOKEN = `ghp_${"a1B2".repeat(9)}`;

test("a secret that Khala is given reaches no file, and the writer is told", () => {
  const p = project();
  const results = [
    p.run("share", `Use ${TOKEN}`, `It is ${TOKEN}`, "--path", `keys/${TOKEN}`, "--as", "reader"),
    p.run("log", `Working on: ${TOKEN}`, "--as", "reader"),
  ];
  for (const { stdout, stderr } of results) expect(stdout + stderr).toMatch(/secret/i);
  p.json("join", "other", TOKEN);
  expect(p.holders(TOKEN)).toEqual([]);
});

test("a secret written by hand is shown nowhere and copied nowhere", () => {
  const p = project();
  byHand(p.root, "insights.md", block(TOKEN, TOKEN));
  byHand(p.root, "stream.jsonl", line(TOKEN));
  for (const args of [
    ["news", "--as", "reader"],
    ["join", "other"],
    ["insights"],
    ["search"],
    ["stream"],
    ["purge", "--all"],
  ]) {
    const { stdout, stderr } = p.run(...args);
    expect(stdout + stderr).toContain("[redacted]");
    expect(stdout + stderr).not.toContain(TOKEN);
  }
  expect(p.holders(TOKEN).sort()).toEqual([p.insights, p.stream]);
});

test("purging an id removes it and what repeats its title from every copy, and changes no other byte", () => {
  const p = project();
  byHand(p.root, "insights.md", `# Notes\r\n\r\n${block("Kept")}`);
  const before = [readFileSync(p.insights, "utf8"), readFileSync(p.stream, "utf8")];
  const { id } = p.share("Zebra plan");
  p.json("retract", id, "Wrong.", "--as", "writer");
  expect(p.json("purge", id, "--yes").purged).toEqual({ insights: 2, stream: 2 });
  expect(p.holders("Zebra")).toEqual([]);
  expect([readFileSync(p.insights, "utf8"), readFileSync(p.stream, "utf8")]).toEqual([`${before[0]}\n`, before[1]]);
  expect(p.news()).toMatchObject({ insights: [{ title: "Kept" }], notice: expect.not.stringContaining("vanished") });
  expect(p.json("restore").restored).toEqual({ insights: 0, stream: 0 });
});

test.each([
  [["--matching", "zebra"], ["Kept"]],
  [["--all"], []],
])("purge %j reaches worktrees, tasks, notes and torn lines", (choice, titles) => {
  const p = project();
  const tree = p.box.worktree(p.root, "topic");
  p.json("join", "other", "feed the zebra");
  p.share("Kept");
  byHand(tree, "insights.md", block("Found", "A zebra."));
  byHand(p.root, "stream.jsonl", '{"t":"09:10","s":"hand","m":"zebra\n');
  p.news();
  const [profile] = p.holders("feed the zebra").filter((path) => path.endsWith("profile.json"));
  const note = { post: [{ key: "k", context: 'A "zebra" was claimed' }] };
  writeFileSync(join(profile, "../main.jsonl"), `${JSON.stringify(note)}\n`, { flag: "a" });

  p.json("purge", ...choice, "--yes");
  expect([p.holders("zebra"), p.titles()]).toEqual([[], titles]);
  p.share("Later");
  expect(titlesOf(p.json("news", "--as", "other"))).toEqual([...titles, "Later"]);
});

test("purging an edited insight removes its earlier wording from the backup", () => {
  const p = project();
  byHand(p.root, "insights.md", block("Login", "The word is zebra."));
  p.news();
  writeFileSync(p.insights, block("Login", "The word is gone."));
  p.json("purge", p.json("insights").insights[0].id, "--yes");
  expect(p.holders("zebra")).toEqual([]);
});

test("purging a correction does not revive what it withdrew", () => {
  const p = project();
  const old = p.share("Outdated");
  p.json("purge", p.share("Zebra", "Newer.", "--replaces", old.id).id, "--yes");
  expect([p.holders("Zebra"), p.titles()]).toEqual([[], []]);
  expect(titlesOf(p.json("insights", "--all"))).toEqual(["Outdated", "Withdrawn: Outdated"]);
});

test.each([
  [["--all"], /Confirm at a terminal, or add --yes/],
  [["nosuchid", "--yes"], /No entry has the id "nosuchid"/],
  [["--matching", " ", "--yes"], /--matching is empty/],
  [["abc", "--all", "--yes"], /Give it alone/],
])("purge %j is refused and removes nothing", (args, cause) => {
  const p = project();
  p.share("Kept");
  expect(p.run("purge", ...args)).toMatchObject({ status: 1, stderr: expect.stringMatching(cause) });
  expect(p.titles()).toEqual(["Kept"]);
});

test.for([
  ["n", ["Asked"]],
  ["y", []],
])("at a terminal it asks first, and takes %s for an answer", async ([answer, titles], context) => {
  const program = requireProgram(context, "tmux");
  const p = project();
  p.share("Asked");
  const tmux = (...args) =>
    execFileSync(program, ["-S", join(p.box.dir, "tmux"), ...args], { cwd: p.root, env: p.box.env, encoding: "utf8" });
  tmux("new", "-d", "sh", "-c", '"$0" "$1" purge --all; echo ended; cat', process.execPath, BIN);
  context.onTestFinished(() => tmux("kill-server"));
  await expect.poll(() => tmux("capture-pane", "-p"), SOON).toMatch(/writer: Asked.*Purge\? \[y\/N\]/s);
  tmux("send-keys", answer, "Enter");
  await expect.poll(() => tmux("capture-pane", "-p"), SOON).toContain("ended");
  expect(p.titles()).toEqual(titles);
});

test("appends by Khala and by a shell are not lost to purges that run meanwhile", async () => {
  const p = project();
  const doomed = [1, 2, 3, 4].map((n) => p.share(`Doomed ${n}`).id);
  const stop = join(p.box.dir, "stop");
  const library = `
    import { existsSync } from "node:fs";
    import { Khala } from ${JSON.stringify(pathToFileURL(join(ROOT, "dist/index.js")))};
    const writer = new Khala().as("library");
    let count = 0;
    for (; !existsSync(process.argv[1]); await new Promise((done) => setTimeout(done, 1))) writer.log("Line " + ++count);
    console.log(count);`;
  const shell = `n=0; until [ -e "$0" ]; do n=$((n+1)); echo '{"t":"09:10","s":"shell","m":"Line '$n'"}' >> .khala/stream.jsonl; sleep 0.001; done; echo $n`;
  const options = { cwd: p.root, env: p.box.env };
  const writers = [
    spawn(process.execPath, ["--input-type=module", "-e", library, stop], options),
    spawn("sh", ["-c", shell, stop], options),
  ];
  const counts = Promise.all(writers.map(async ({ stdout }) => Number((await once(stdout, "data"))[0])));
  try {
    await expect.poll(() => readFileSync(p.stream, "utf8"), SOON).toContain('"library"');
    for (const id of doomed) p.json("purge", id, "--yes");
  } finally {
    writeFileSync(stop, "");
  }
  const written = await counts;
  const { stream, unreadable } = p.json("stream", "--all");
  const numbers = (name) =>
    stream
      .filter(({ s }) => s === name)
      .map(({ m }) => Number(m.slice(5)))
      .sort((a, b) => a - b);
  expect(["library", "shell"].map(numbers)).toEqual(written.map((length) => Array.from({ length }, (_, n) => n + 1)));
  expect([unreadable, p.holders("Doomed"), existsSync(`${p.stream}.purge-old`)]).toEqual([[], [], false]);
});
