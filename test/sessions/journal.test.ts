import { appendFileSync, readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Journal } from "../../src/sessions/journal.ts";
import { sandbox } from "../support/fixture.ts";

const token = fc.constantFrom("a", "b", "c", "d", "한");
const tokens = fc.array(token, { maxLength: 3 });
const mark = fc.record(
  {
    forget: fc.constantFrom("files", "context", "all"),
    hasReadAll: fc.constant(true),
    ...Object.fromEntries(
      ["passed", "shown", "named", "covered", "read", "edited", "told"].map((key) => [key, tokens]),
    ),
    post: fc.array(fc.record({ key: token }), { maxLength: 2 }),
    position: fc.record({ size: fc.nat() }),
    // Long, so that a few dozen lines call for a summary.
    memo: fc.dictionary(
      token,
      token.map((text) => text.repeat(700)),
    ),
  },
  { requiredKeys: [] },
);

/** Order counts, so sets are compared as lists. */
const stateOf = (journal) =>
  Object.entries(journal).map(([key, value]) => [key, value?.[Symbol.iterator] ? [...value] : value]);
const summariesIn = (folder) => readdirSync(folder).filter((name) => name !== "main.jsonl");

test("processes that stay, that come late or that start from a summary all agree", () => {
  const box = sandbox();
  let [runs, summaries] = [0, 0];
  const step = fc.tuple(fc.constantFrom("first", "second", "fresh", "torn"), fc.boolean(), mark);
  const property = fc.property(fc.array(step, { minLength: 20, maxLength: 60 }), (steps) => {
    const folder = box.folder(`session-${runs++}`);
    const path = join(folder, "main.jsonl");
    const staying = { first: new Journal(path), second: new Journal(path) };
    for (const [who, isDelivery, each] of steps) {
      const journal = staying[who] ?? new Journal(path);
      if (who === "torn") appendFileSync(path, '\n{"passed":["torn"');
      else if (isDelivery) expect(journal.refresh().commit(each)).toBe(true);
      else journal.add(each);
    }
    const fromSummary = stateOf(new Journal(path).refresh());
    summaries += summariesIn(folder).length;
    for (const name of summariesIn(folder)) rmSync(join(folder, name));
    const replayed = stateOf(new Journal(path).refresh());
    expect(fromSummary).toEqual(replayed);
    for (const journal of Object.values(staying)) expect(stateOf(journal.refresh())).toEqual(replayed);
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
  expect(summaries).toBeGreaterThan(runs / 2);
});

function summarized() {
  const folder = sandbox().folder("session");
  const path = join(folder, "main.jsonl");
  const journal = new Journal(path);
  journal.commit({ passed: ["early"], memo: { padding: "x".repeat(20_000) } });
  new Journal(path).refresh();
  return { path, journal, summary: join(folder, summariesIn(folder)[0]) };
}

test("of two that deliver at once only one wins, though one started from a summary", () => {
  const { path, journal } = summarized();
  const late = new Journal(path).refresh();
  expect([late.commit({}), journal.commit({})]).toEqual([true, false]);
});

test.each(["", "{", "null", '{"offset":1}', '{"offset":1,"sets":[]}'])("a summary of %j is passed over", (text) => {
  const { path, summary } = summarized();
  writeFileSync(summary, text);
  expect([...new Journal(path).refresh().passed]).toEqual(["early"]);
});

test("a summary of more than the journal holds is passed over", () => {
  const { path } = summarized();
  truncateSync(path, 15_000);
  expect([...new Journal(path).refresh().passed]).toEqual([]);
});

test("no summary holds a note's words", () => {
  const { path, journal, summary } = summarized();
  journal.add({ post: [{ key: "note", context: "zebrafish" }], memo: { padding: "y".repeat(20_000) } });
  expect(new Journal(path).refresh().inbox.get("note").context).toBe("zebrafish");
  expect(readFileSync(summary, "utf8")).not.toContain("zebrafish");
});
