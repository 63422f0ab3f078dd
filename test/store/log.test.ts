import { appendFileSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { composeInsight } from "../../src/format/compose.ts";
import { insightFormat } from "../../src/format/insights.ts";
import { Log } from "../../src/store/log.ts";
import { sandbox } from "../support/fixture.ts";

const block = (number) => `### [09:10] db — Title ${number}\n\n${"A body. ".repeat(20).trim()}\n\n---\n`;
const numbersOf = ({ entries }) => entries.map(({ title }) => Number(title.slice(6)));

function logOf(count) {
  const log = new Log(join(sandbox().dir, "insights.md"), insightFormat);
  writeFileSync(log.path, Array.from({ length: count }, (_, number) => block(number)).join(""));
  return log;
}

test("a reader of a large file's end gets whole entries, follows appends, and notices a change there", () => {
  const log = logOf(2000);
  const end = log.since(undefined, { lastBytes: 500 });
  expect(numbersOf(end)).toEqual([1997, 1998, 1999]);
  expect(end.position.start).toBeGreaterThan(300_000);

  appendFileSync(log.path, block(2000));
  const next = log.since(JSON.parse(JSON.stringify(end.position)), { lastBytes: 500 });
  expect([numbersOf(next), next.whole]).toEqual([[2000], false]);

  // Of equal length, in place, and further up than the anchor reaches.
  writeFileSync(log.path, readFileSync(log.path, "utf8").replace("Title 1900", "Title 9999") + block(2001));
  expect(log.since(next.position, { lastBytes: 500 }).whole).toBe(true);
});

test("readers at different places each get their own tail", () => {
  const log = logOf(1);
  const first = log.all().position;
  appendFileSync(log.path, block(1));
  const second = log.since(first).position;
  appendFileSync(log.path, block(2));
  expect([second, first, { ...first }, second].map((from) => numbersOf(log.since(from)))).toEqual([
    [2],
    [1, 2],
    [1, 2],
    [2],
  ]);
  appendFileSync(log.path, block(3));
  expect(numbersOf(log.since(second))).toEqual([2, 3]);
});

test("a position holds what the file was when it was read, however late it is first used", () => {
  const log = logOf(2);
  const { position } = log.all();
  writeFileSync(log.path, block(7) + block(1) + block(2));
  expect(log.since(position)).toMatchObject({ whole: true });
});

test("a new insight that is cut where a page ends is no entry", () => {
  const log = logOf(20);
  const before = readFileSync(log.path).length;
  log.append([composeInsight({ session: "db", title: "Cut", body: "It is safe. ".repeat(45) }).entry]);
  const bytes = readFileSync(log.path);
  expect([before < 4000, bytes.length > 4300]).toEqual([true, true]);
  expect(insightFormat.parse(bytes).entries).toHaveLength(21);
  expect(insightFormat.parse(bytes.subarray(0, 4096)).unfinished).toEqual({ line: 102, looksWhole: false });
});

test("a large file that is written anew with the same beginning is read on, and one with another is read whole", () => {
  const log = logOf(2000);
  const replace = (change) => {
    writeFileSync(`${log.path}~`, change(readFileSync(log.path, "utf8")));
    renameSync(`${log.path}~`, log.path);
  };
  let { position } = log.all();
  for (const added of [[], [2000]]) {
    replace((text) => text + added.map(block).join(""));
    const reading = log.since(position);
    expect([numbersOf(reading), reading.whole]).toEqual([added, false]);
    position = reading.position;
  }
  replace((text) => text.replace("Title 10", "Title 99"));
  expect(log.since(position).whole).toBe(true);
});
