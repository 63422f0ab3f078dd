import { appendFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Journal } from "../../src/sessions/journal.ts";
import { sandbox } from "../support/fixture.ts";

const LIST = { name: "list", initial: () => [], apply: (list, item) => void list.push(item) };

test("processes that stay and processes that come late all agree, whatever a kill leaves behind", () => {
  const box = sandbox();
  let runs = 0;
  const step = fc.tuple(
    fc.constantFrom("first", "second", "fresh", "torn"),
    fc.boolean(),
    fc.string({ unit: "binary" }),
  );
  const property = fc.property(fc.array(step, { minLength: 20, maxLength: 60 }), (steps) => {
    const path = join(box.folder(`session-${runs++}`), "main.jsonl");
    const staying = { first: new Journal(path, LIST), second: new Journal(path, LIST) };
    for (const [who, isCommit, item] of steps) {
      const journal = staying[who] ?? new Journal(path, LIST);
      if (who === "torn") appendFileSync(path, '\n["torn"');
      else if (isCommit) expect(journal.commit(item, journal.version)).toBe(true);
      else journal.add(item);
    }
    const written = steps.filter(([who]) => who !== "torn").map(([, , item]) => item);
    for (const journal of [...Object.values(staying), new Journal(path, LIST)]) expect(journal.read()).toEqual(written);
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});

test("of two that commit on one version only one wins", () => {
  const path = join(sandbox().folder("session"), "main.jsonl");
  const [early, late] = [new Journal(path, LIST), new Journal(path, LIST)];
  const { version } = early;
  expect([late.commit("late", version), early.commit("early", version)]).toEqual([true, false]);
  expect(early.read()).toEqual(["late"]);
});

test("a journal whose file is deleted starts afresh", () => {
  const path = join(sandbox().folder("session"), "main.jsonl");
  const journal = new Journal(path, LIST);
  journal.add("old");
  rmSync(path);
  expect(journal.read()).toEqual([]);
});

const TALLY = {
  name: "tally",
  hasSummary: true,
  initial: () => ({ seen: new Set(), last: new Map(), count: 0 }),
  apply(state, [key, value]) {
    state.seen.add(key);
    state.last.set(key, { value });
    state.count++;
  },
};

test("a journal read from its summary is the same as one replayed whole", () => {
  const box = sandbox();
  let runs = 0;
  const step = fc.tuple(fc.constantFrom("staying", "fresh", "torn"), fc.boolean(), fc.string({ maxLength: 2 }));
  const property = fc.property(fc.array(step, { minLength: 40, maxLength: 80 }), (steps) => {
    const path = join(box.folder(`session-${runs++}`), "main.jsonl");
    const staying = new Journal(path, TALLY);
    for (const [index, [who, isCommit, key]] of steps.entries()) {
      const journal = who === "staying" ? staying : new Journal(path, TALLY);
      const change = [key, `${index}`.padEnd(2000)];
      if (who === "torn") appendFileSync(path, '\n[["torn"');
      else if (isCommit) expect(journal.commit(change, journal.version)).toBe(true);
      else journal.add(change);
    }
    let replayed = 0;
    const counting = { ...TALLY, apply: (...args) => [replayed++, TALLY.apply(...args)] };
    const [short, whole] = [new Journal(path, counting), new Journal(path, { ...TALLY, hasSummary: false })];
    expect([short.read(), short.version]).toEqual([whole.read(), whole.version]);
    expect(replayed).toBeLessThan(10);
  });
  fc.assert(property, { seed: 1, numRuns: 20 });
});

test("a summary counts neither for a later journal of its name, nor when it is damaged", () => {
  const path = join(sandbox().folder("session"), "main.jsonl");
  new Journal(path, TALLY).add(["old", "".padEnd(20_000)]);
  writeFileSync(`${path}.new`, `${JSON.stringify([["new", "".padEnd(30_000)]])}\n`);
  renameSync(`${path}.new`, path);
  expect([...new Journal(path, TALLY).read().seen]).toEqual(["new"]);
  writeFileSync(`${path}.summary`, '{"file":');
  expect([...new Journal(path, TALLY).read().seen]).toEqual(["new"]);
});
