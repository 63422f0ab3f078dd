import { execFileSync } from "node:child_process";
import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../support/sandbox.ts";
import { block, byHand, project, titlesOf } from "./project.ts";

const edit = (path, change) => writeFileSync(path, change(readFileSync(path, "utf8")));

/** Two insights that the reader has had, and one that it has not. */
function halfRead() {
  const p = project();
  p.share("First", "A *starred* word and a snake_case_name.");
  byHand(p.root, "insights.md", block("Second", "* one\n* two\n\n1. a\n7. b"));
  expect(titlesOf(p.news())).toEqual(["First", "Second"]);
  p.share("Third");
  return p;
}

test.each([
  [
    "Prettier",
    ({ insights, box }) => {
      const prettier = join(ROOT, "node_modules/prettier/bin/prettier.cjs");
      execFileSync(process.execPath, [prettier, "--write", insights], { cwd: box.home, env: box.env });
      expect(readFileSync(insights, "utf8")).toContain("_starred_");
    },
  ],
  [
    "a change of line ends",
    ({ insights, stream }) => [insights, stream].map((path) => edit(path, (text) => text.replaceAll("\n", "\r\n"))),
  ],
  [
    "replacement by rename",
    ({ insights }) => {
      writeFileSync(`${insights}~`, `# Insights\n\n${readFileSync(insights)}`);
      renameSync(`${insights}~`, insights);
    },
  ],
])("%s loses nothing and repeats nothing", (_, change) => {
  const p = halfRead();
  change(p);
  p.share("Fourth");
  expect(p.news()).toMatchObject({
    insights: [{ title: "Third" }, { title: "Fourth" }],
    notice: expect.not.stringContaining("vanished"),
  });
  expect(p.news()).toMatchObject({ text: "", notice: null });
  expect(p.json("restore").restored).toEqual({ insights: 0, stream: 0 });
  expect(p.titles()).toEqual(["First", "Second", "Third", "Fourth"]);
});

test("an insertion in the middle is news", () => {
  const p = halfRead();
  edit(p.insights, (text) => text.replace("### [09:10] hand", `${block("Inserted")}$&`));
  expect(titlesOf(p.news())).toEqual(["Inserted", "Third"]);
  expect(p.news().text).toBe("");
});

test("an edited insight has not vanished, and is restored in its new wording", () => {
  const p = halfRead();
  edit(p.insights, (text) => text.replace("starred", "changed").replace("* two", "* three"));
  expect(p.news().notice).not.toContain("vanished");
  const before = p.json("insights").insights;
  p.box.git(p.root, "clean", "-fdx");
  expect(p.json("restore").restored.insights).toBe(3);
  expect(p.json("insights").insights).toEqual(expect.arrayContaining(before));
});

function tracked() {
  const p = halfRead();
  const git = (...args) => p.box.git(p.root, ...args);
  p.box.write(p.root, { ".gitattributes": ".khala/* merge=union\n" });
  const commit = () => [git("add", "-f", ".gitattributes", ".khala"), git("commit", "-qm", "Notes")];
  commit();
  git("checkout", "-qb", "topic");
  p.share("On topic", "The same body.");
  commit();
  return { ...p, git, commit };
}

test("a checkout of a tracked store, away and back, repeats nothing", () => {
  const p = tracked();
  expect(titlesOf(p.news())).toEqual(["Third", "On topic"]);
  p.git("checkout", "-q", "main");
  expect(p.news()).toMatchObject({
    insights: [],
    notice: expect.stringContaining("1 insight and 1 stream line vanished"),
  });
  for (const branch of ["topic", "main", "topic"]) {
    p.git("checkout", "-q", branch);
    const { insights, notice } = p.news();
    expect([insights, String(notice)]).toEqual([[], expect.not.stringContaining("vanished")]);
  }
  expect(p.git("status", "--porcelain")).toBe("");
});

test("a union merge delivers each side once", () => {
  const p = tracked();
  p.git("checkout", "-q", "main");
  p.share("On main", "The same body.");
  p.commit();
  expect(titlesOf(p.news())).toEqual(["Third", "On main"]);
  p.git("merge", "-q", "topic");
  expect(p.news().insights).toMatchObject([{ title: "On topic", body: "The same body." }]);
  expect(p.json("insights")).toMatchObject({ insights: { length: 5 }, unreadable: [] });
  expect(p.json("restore").restored).toEqual({ insights: 0, stream: 0 });
});

test("a line that was left open does not spoil Khala's next one for a reader by hand", () => {
  const p = project();
  byHand(p.root, "stream.jsonl", '{"t":"09:10","s":"ha');
  p.json("log", "Next", "--as", "writer");
  expect(JSON.parse(readFileSync(p.stream, "utf8").split("\n").at(-2)).m).toBe("Next");
  expect(p.json("stream").unreadable).toMatchObject([{ file: "stream.jsonl", line: 2 }]);
});

test("a retried share makes no duplicate", () => {
  const p = project();
  expect(p.share("Once").id).toBe(p.share("Once").id);
  expect([p.titles(), p.messages().slice(1)]).toEqual([["Once"], ["Insight: Once"]]);
});
