import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { COMMAND_PREFIX } from "../../src/hosts/gemini/names.ts";
import { Khala } from "../../src/index.ts";
import { purgedKeys } from "../../src/recovery/purge/purged.ts";
import { largeStore } from "../web/large-store.ts";
import { block, byHand, line, project, titlesOf } from "./project.ts";

test("in a large store, a rewrite brings only its edits as news, and each loss is told once and restored", () => {
  const p = project();
  const file = largeStore(21_000, 0)[".khala/insights.md"].replaceAll("About", "It is about this. ".repeat(16));
  byHand(p.root, "insights.md", file);
  p.json("brief", "--as", "reader");
  const keys = join(p.root, ".git/khala/insights.keys");
  expect(existsSync(keys)).toBe(true);

  const edited = file.replace("topic7x", "topic7y").replace(/### .*Finding 9\n[^#]*/, "");
  writeFileSync(p.insights, `# Insights\n\n${edited}`);
  expect(p.news()).toMatchObject({
    insights: [{ title: "Finding 7" }],
    notice: expect.stringContaining("1 insight vanished"),
  });

  p.box.git(p.root, "clean", "-fdx");
  expect(p.news().notice).toContain("20999 insights");
  p.share("Shared");
  byHand(p.root, "insights.md", block("By hand"));
  const { notice, ...news } = p.news();
  expect([titlesOf(news), notice]).toEqual([["Shared", "By hand"], expect.not.stringContaining("vanished")]);
  p.box.git(p.root, "clean", "-fdx");
  expect(p.json("restore").restored.insights).toBe(21_002);
  expect(readFileSync(p.insights, "utf8").match(/topic[79][xy]/g)).toEqual(["topic7y", "topic9x"]);

  p.json("purge", "i0000001", "--yes");
  expect(existsSync(keys)).toBe(false);
});

test("a hook that finds a very large file rewritten leaves the word on what vanished to the next", () => {
  const p = project();
  const file = largeStore(4000, 0)[".khala/insights.md"].replaceAll("About", "It is about this. ".repeat(180));
  byHand(p.root, "insights.md", file);
  const hook = (fields) => {
    const input = JSON.stringify({ session_id: "one", cwd: p.root, ...fields });
    return p.box.khala(p.root, ["hook", "gemini"], { input }).stdout;
  };
  hook({ hook_event_name: "BeforeAgent", prompt: `${COMMAND_PREFIX} hooked` });
  writeFileSync(p.insights, file.replace(/### .*Finding 9\n[^#]*/, ""));
  const answers = [1, 2, 3].map(() => hook({ hook_event_name: "AfterTool", tool_name: "glob", tool_input: {} }));
  expect(answers.map((answer) => answer.includes("1 insight vanished"))).toEqual([false, true, false]);
});

test("a purged entry stays out of the backup when the list of them is very long", () => {
  const p = project();
  byHand(p.root, "insights.md", block("Zebra"));
  p.json("purge", "--matching", "Zebra", "--yes");
  purgedKeys(new Khala(p.root).project).add(Array.from({ length: 100_000 }, (_, n) => `${n}`.padStart(11, "0")));
  byHand(p.root, "insights.md", block("Zebra") + block("Kept"));
  p.news();
  expect(readFileSync(join(p.root, ".git/khala/spare/insights.md"), "utf8").match(/Zebra|Kept/g)).toEqual(["Kept"]);
});

test("a line of the backup's end that lies far up in a long stream has not vanished, and a deleted one has", () => {
  const p = project();
  for (const message of ["Stays", "Goes"]) p.json("log", message, "--as", "writer");
  p.news();
  const kept = readFileSync(p.stream, "utf8").replace(/.*"Goes".*\n/, "");
  // Padding between records takes up room in the file, and none in the backup.
  const padded = Array.from({ length: 2500 }, (_, n) => `${line(`Line ${n}`)}${" ".repeat(4000)}\n`);
  writeFileSync(`${p.stream}~`, kept + padded.join(""));
  renameSync(`${p.stream}~`, p.stream);
  expect(p.news().notice).toContain("1 stream line vanished");
});
