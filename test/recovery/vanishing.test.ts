import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { HEALING_MS } from "../../src/recovery/healing.ts";
import { block, byHand, line, project, SOON, server, titlesOf } from "./project.ts";

const read = (path) => readFileSync(path, "utf8");
const count = (path, text) => read(path).split(text).length - 1;

test("after git clean, sessions carry on, the user is told once, and restore brings everything back", () => {
  const p = project();
  p.share("Shared");
  byHand(p.root, "insights.md", block("By hand"));
  byHand(p.root, "stream.jsonl", line("By hand"));
  p.json("join", "other");
  p.news();
  const before = [p.json("insights"), p.json("stream")];

  for (const round of [1, 2]) {
    p.box.git(p.root, "clean", "-fdx");
    expect(p.news()).toMatchObject({
      text: "",
      notice: expect.stringMatching(/2 insights and 4 stream lines .*khala restore.*khala purge/),
    });
    expect([p.news().notice, p.json("news", "--as", "other").notice, p.titles()], `round ${round}`).toEqual([
      null,
      null,
      [],
    ]);
    expect(p.run("restore").stdout).toBe("Restored 2 insights and 4 stream lines.\n");
    expect([p.json("insights"), p.json("stream")]).toEqual(before);
    expect(p.news()).toMatchObject({ text: "", notice: null });
  }
  expect(p.run("restore").stdout).toContain("Nothing to restore");
  expect(p.box.git(p.root, "status", "--porcelain")).toBe("");
});

test("what is written after the loss is kept, and an unread insight is news once restored", () => {
  const p = project();
  p.share("Unread");
  p.box.git(p.root, "clean", "-fdx");
  p.share("Later");
  expect(p.news()).toMatchObject({ insights: [{ title: "Later" }], notice: expect.stringContaining("1 insight and") });
  p.json("restore");
  expect(titlesOf(p.news())).toEqual(["Unread"]);
});

test("a store that began by hand is in the backup from Khala's first write", () => {
  const p = project();
  const root = p.box.repo("by-hand");
  byHand(root, "insights.md", block("Old"));
  byHand(root, "stream.jsonl", line("Old"));
  p.box.json(root, "log", "New", "--as", "writer");
  p.box.git(root, "clean", "-fdx");
  expect(p.box.json(root, "restore").restored).toEqual({ insights: 1, stream: 2 });
});

test("purge with no argument forgets what has vanished, and nothing else", () => {
  const p = project();
  p.share("Unwanted");
  p.box.git(p.root, "clean", "-fdx");
  p.share("Wanted");
  expect(p.json("purge", "--yes").purged).toEqual({ insights: 1, stream: 2 });
  expect([p.holders("Unwanted"), p.json("restore").restored.insights, p.titles()]).toEqual([[], 0, ["Wanted"]]);
  expect(p.news().notice).not.toContain("vanished");
});

/** Shares through a server, while a writer by hand holds what it read before. */
async function overwriting() {
  const p = project();
  p.share("Earlier");
  const author = await server(p, "author");
  const held = [read(p.insights), read(p.stream)];
  await author.call("share", { title: "Overwritten", body: "By a stale copy." });
  const writeBack = () => {
    writeFileSync(p.insights, held[0] + block("Theirs"));
    writeFileSync(p.stream, held[1] + line("Theirs"));
  };
  return { ...p, author, writeBack };
}

test("an append that a writer by hand overwrites is made again, once, by its author's server", async () => {
  const p = await overwriting();
  const sibling = await server(p, "sibling");
  await p.author.call("share", { title: "Again", body: "Written after the sibling started." });
  const [insights, stream] = [read(p.insights), read(p.stream)];
  await p.author.call("share", { title: "Erased", body: "By a stale copy." });
  writeFileSync(p.insights, insights + block("Theirs"));
  writeFileSync(p.stream, stream + line("Theirs"));
  await expect.poll(() => [count(p.insights, "Erased"), count(p.stream, "Erased")], SOON).toEqual([1, 1]);
  expect(p.news()).toMatchObject({ insights: { length: 5 }, notice: expect.not.stringContaining("vanished") });

  writeFileSync(p.insights, insights + block("Theirs"));
  await Promise.all([p.author.close(), sibling.close()]);
  expect([count(p.insights, "Erased"), count(p.stream, "Erased")]).toEqual([0, 1]);
  expect(p.json("restore").restored).toEqual({ insights: 1, stream: 0 });
});

test("a slow write-back is waited for, and only what it lacks is healed", async () => {
  const p = await overwriting();
  const held = read(p.insights);
  await p.author.call("share", { title: "Erased", body: "By a stale copy." });
  writeFileSync(p.insights, "");
  await sleep(1000);
  expect(read(p.insights)).toBe("");
  writeFileSync(p.insights, held);
  await p.author.close();
  expect([count(p.insights, "Overwritten"), count(p.insights, "Erased")]).toEqual([1, 1]);
});

// A server checks a last time as it ends, so after `close` nothing more can come back.

test("a server that ends right after the overwrite still heals it", async () => {
  const p = await overwriting();
  p.writeBack();
  await p.author.close();
  expect(p.titles()).toEqual(["Earlier", "Theirs", "Overwritten"]);
});

test.each([
  ["git clean", (p) => [p.box.git(p.root, "clean", "-fdx"), p.share("New")], ["New"]],
  ["removing the file", (p) => rmSync(p.insights), []],
  ["emptying the file", (p) => writeFileSync(p.insights, ""), []],
  ["a purge", (p) => p.json("purge", "--matching", "Overwritten", "--yes"), ["Earlier"]],
  ["an overwrite after five seconds", (p) => sleep(HEALING_MS + 200).then(p.writeBack), ["Earlier", "Theirs"]],
])("nothing comes back unasked after %s", async (_, erase, titles) => {
  const p = await overwriting();
  await erase(p);
  await p.author.close();
  expect(p.titles()).toEqual(titles);
});

test("nothing comes back unasked after git discards it from a tracked store", async () => {
  const p = project();
  p.share("Committed");
  const author = await server(p, "author");
  p.box.git(p.root, "add", "-f", ".khala");
  p.box.git(p.root, "commit", "-qm", "Notes");
  await author.call("share", { title: "Discarded", body: "By git." });
  await sleep(50);
  p.box.git(p.root, "checkout", "--", ".khala");
  await author.close();
  expect(p.titles()).toEqual(["Committed"]);
});

test("a server does not make a cleaned store again, and tells its user", async () => {
  const p = await overwriting();
  p.box.git(p.root, "clean", "-fdx");
  expect(await p.author.call("recall", { query: "anything" })).toContain("khala restore");
  await p.author.close();
  expect(existsSync(p.insights)).toBe(false);
});
