import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { block, byHand, line, project } from "./project.ts";

test("a claim that was released after the loss is not held again, and events keep their order", () => {
  const p = project();
  const as = (...args) => p.json(...args, "--as", "reader");
  as("claim", "src/a.ts");
  as("claim", "src/kept.ts");
  p.share("First");
  const before = p.messages();
  p.box.git(p.root, "clean", "-fdx");
  as("claim", "src/a.ts");
  as("claim", "--release", "src/a.ts");
  p.share("Second");
  const since = p.messages();

  p.json("restore");
  expect(p.json("status").claims.map(({ pattern }) => pattern)).toEqual(["src/kept.ts"]);
  expect([p.messages(), p.titles()]).toEqual([
    [...before, ...since],
    ["First", "Second"],
  ]);
  const stored = readFileSync(p.stream, "utf8").trim().split("\n");
  expect(stored.map((line) => JSON.parse(line).m)).toEqual([...before, ...since]);
  expect(p.news().notice).not.toContain("vanished");
});

test("entries go back into their gaps, below the file's heading, and no other byte changes", () => {
  const p = project();
  const blocks = ["A", "B", "C", "D", "E"].map((title) => block(title, `About ${title}.`));
  byHand(p.root, "insights.md", `# Notes\n\n${blocks.join("")}`);
  p.news();
  writeFileSync(p.insights, `# Notes\n\n${blocks[1]}${blocks[3]}`);
  expect(p.json("restore").restored).toEqual({ insights: 3, stream: 0 });
  expect(p.titles()).toEqual(["A", "B", "C", "D", "E"]);
  const text = readFileSync(p.insights, "utf8");
  expect([text.startsWith("# Notes\n\n"), text.includes(blocks[1]), text.includes(blocks[3])]).toEqual([
    true,
    true,
    true,
  ]);
});

test("an edited insight is restored in the place of its first wording", () => {
  const p = project();
  byHand(p.root, "insights.md", block("Edited", "Old."));
  p.share("Later");
  writeFileSync(p.insights, readFileSync(p.insights, "utf8").replace("Old.", "New."));
  p.news();
  p.box.git(p.root, "clean", "-fdx");
  p.json("restore");
  expect(p.json("insights").insights).toMatchObject([{ body: "New." }, { title: "Later" }]);
});

test("a file of many slices is restored and purged byte for byte", () => {
  const p = project();
  const titles = Array.from({ length: 3000 }, (_, n) => `Finding ${n}.`);
  const blocks = titles.map((title) => block(title, `${title} ${"더 ".repeat(60)}끝.`));
  byHand(p.root, "insights.md", blocks.join(""));
  p.news();
  p.json("purge", "--matching", "Finding 2000.", "--yes");
  expect(readFileSync(p.insights, "utf8")).toBe(blocks.toSpliced(2000, 1).join(""));
  writeFileSync(p.insights, blocks.filter((_, n) => n % 7 === 0).join(""));
  p.json("restore");
  expect(p.titles()).toEqual(titles.toSpliced(2000, 1));
});

test("a long stream that is restored is not backed up a second time", () => {
  const p = project();
  p.news();
  const lines = Array.from({ length: 1000 }, (_, n) => line(`Step ${n} ${"of many ".repeat(1200)}`));
  byHand(p.root, "stream.jsonl", lines.join(""));
  p.news();
  const backup = join(p.root, ".git/khala/spare/stream.jsonl");
  const { size } = statSync(backup);
  writeFileSync(p.stream, "");
  p.titles();
  expect(p.json("restore").restored.stream).toBe(1001);
  p.news();
  expect(statSync(backup).size).toBe(size);
});
