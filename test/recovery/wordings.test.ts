import { appendFileSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { block, byHand, project } from "./project.ts";

const edit = (path, change) => writeFileSync(path, change(readFileSync(path, "utf8")));
const bodiesOf = ({ insights }) => insights.map(({ body }) => body);
const ticket = (m, more = {}) => `${JSON.stringify({ t: "2026-03-02T09:10", s: "hand", m, id: "JIRA-12", ...more })}\n`;

function cleanAndRestore(p) {
  p.box.git(p.root, "clean", "-fdx");
  return p.json("restore").restored;
}

test("an edit of signs is news, keeps its id and is what a restore brings back, also when it is undone", () => {
  const p = project();
  p.share("By Khala", "Stop if n > 3.");
  byHand(p.root, "insights.md", block("By hand", "With password=hunter22hunter, stop if m > 3."));
  byHand(p.root, "insights.md", block("Plain", "Stop if k > 3."));
  const ids = p.news().insights.map(({ id }) => id);
  for (const [from, to] of ["><", "<>"]) {
    edit(p.insights, (text) => text.replaceAll(` ${from} 3`, ` ${to} 3`));
    // A reader has had the first wording already, so only the edit is news to it.
    const { insights, notice } = p.news();
    if (to === "<") expect(insights.map(({ id }) => id)).toEqual(ids);
    expect(String(notice)).not.toContain("vanished");
  }
  edit(p.insights, (text) => text.replace("n > 3", "n >= 3"));
  const before = bodiesOf(p.json("insights"));
  expect(cleanAndRestore(p).insights).toBe(3);
  expect(bodiesOf(p.json("insights"))).toEqual(before);
});

test("two entries that differ only in signs are both delivered, imported and restored, and purged apart by text", () => {
  const p = project();
  byHand(p.root, "insights.md", block("Clean", "Remove ./build first."));
  byHand(p.box.worktree(p.root, "topic"), "insights.md", block("Clean", "Remove /build first."));
  const both = ["Remove ./build first.", "Remove /build first."];
  expect(bodiesOf(p.news())).toEqual(both);
  cleanAndRestore(p);
  expect(bodiesOf(p.json("insights"))).toEqual(both);
  p.json("purge", "--matching", "./build", "--yes");
  cleanAndRestore(p);
  expect(bodiesOf(p.json("insights"))).toEqual(both.slice(1));
});

test("two stream lines with one id are two, and a copy of one is not a third", () => {
  const p = project();
  byHand(p.root, "stream.jsonl", ticket("Started") + ticket("Done") + ticket("Started"));
  expect(p.messages().slice(1)).toEqual(["Started", "Done"]);
  cleanAndRestore(p);
  expect(p.messages().slice(1)).toEqual(["Started", "Done"]);

  edit(p.stream, (text) => text.replace(/.*"Done".*\n/, ""));
  expect(p.json("restore").restored.stream).toBe(1);
  edit(p.stream, (text) => text.replace(/.*"Done".*\n/, ""));
  p.json("purge", "--yes");
  expect([p.json("restore").restored.stream, p.messages().slice(1)]).toEqual([0, ["Started"]]);
});

test("a release by hand ends a claim with the same id", () => {
  const p = project();
  const until = new Date(Date.now() + 600_000).toISOString();
  byHand(p.root, "stream.jsonl", ticket("Auth", { kind: "claim", paths: ["src/auth"], until }));
  expect(p.json("claim").claims).toHaveLength(1);
  byHand(p.root, "stream.jsonl", ticket("Auth", { kind: "release", paths: ["src/auth"] }));
  expect(p.json("claim").claims).toEqual([]);
});

const WHOLE = "It is safe to drop it on a scratch database, never in production.";

test("a restore that was cut inside a body leaves no insight, and a purge takes what it left", () => {
  const p = project();
  const { id } = p.share("The table", WHOLE);
  cleanAndRestore(p);
  edit(p.insights, (text) => text.slice(0, text.indexOf(" on a scratch")));
  utimesSync(p.insights, 1, 1);
  expect(p.titles()).toEqual([]);
  p.json("restore");
  expect(bodiesOf(p.news())).toEqual([WHOLE]);
  p.json("purge", id, "--yes");
  expect(p.holders("safe to drop")).toEqual([]);
});

test("a fragment that an earlier release left and backed up goes with its whole", () => {
  const p = project();
  appendFileSync(p.insights, "\n### [09:10] db — The table\n\nIt is safe to drop it");
  utimesSync(p.insights, 1, 1);
  expect(p.titles()).toEqual(["The table"]);
  appendFileSync(p.insights, `\n### [09:10] db — The table\n\n${WHOLE}\n\n<!-- khala {"id":"k3f9x2ab"} -->\n\n---\n`);
  expect([p.json("restore").restored.insights, bodiesOf(p.json("insights"))]).toEqual([0, [WHOLE]]);
  p.json("purge", "k3f9x2ab", "--yes");
  expect(p.holders("safe to drop")).toEqual([]);
});
