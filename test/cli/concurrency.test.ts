import { readFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { sandbox } from "../support/fixture.ts";

const many = (count, run) => Promise.all(Array.from({ length: count }, (_, n) => run(n)));
const json = async (box, cwd, ...args) => JSON.parse(await text(box.start(cwd, [...args, "--json"]).stdout));

test("32 processes write at once, and every acknowledged entry is whole", async () => {
  const box = sandbox();
  const root = box.repo();
  box.json(root, "share", "First", "Already there.", "--as", "first");
  const read = () => ["insights.md", "stream.jsonl"].map((file) => readFileSync(join(root, ".khala", file), "utf8"));
  const before = read();
  const shared = await many(32, (n) =>
    json(box, root, "share", `Title ${n}`, `${n} ${"한".repeat(590)}`, "--as", `s${n}`),
  );

  const { insights, unreadable } = box.json(root, "insights");
  expect([insights.length, unreadable]).toEqual([33, []]);
  expect(insights).toEqual(expect.arrayContaining(shared.map(({ redacted: _, ...insight }) => insight)));
  expect(read().map((content, index) => content.startsWith(before[index]))).toEqual([true, true]);
  expect(
    read()[1]
      .trimEnd()
      .split("\n")
      .map((line) => JSON.parse(line)),
  ).toHaveLength(33);
});

test("32 racing joins for one name get 32 names", async () => {
  const box = sandbox();
  const root = box.repo();
  const names = (await many(32, () => json(box, root, "join", "auth"))).map(({ session }) => session);
  expect(new Set(names).size).toBe(32);
  expect(names).toContain("auth");
  expect(
    box
      .json(root, "stream")
      .stream.map(({ s }) => s)
      .sort(),
  ).toEqual(names.sort());
});

test("racing readers of one session get each insight once between them", async () => {
  const box = sandbox();
  const root = box.repo();
  box.json(root, "join", "auth");
  const ids = [1, 2, 3].map((n) => box.json(root, "share", `Title ${n}`, "Body.", "--as", "db").id);
  const reports = await many(16, () => json(box, root, "news", "--as", "auth"));
  expect(reports.flatMap(({ insights }) => insights.map(({ id }) => id))).toEqual(ids);
});
