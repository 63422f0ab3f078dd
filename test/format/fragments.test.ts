import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { composeInsight } from "../../src/format/compose.ts";
import { fragmentTest } from "../../src/format/fragments.ts";
import { insightFormat } from "../../src/format/insights.ts";
import { streamFormat } from "../../src/format/stream.ts";
import { insights, messages, NOW, SEEDED } from "./arbitraries.ts";

const BODY = "It is safe to drop it.\nOn a scratch database, never in production.";
const bytes = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part)));
/** All that a reader is ever given, however long it waits. */
const readings = ({ entries, unfinished }) => [...entries, ...(unfinished?.entry ? [unfinished.entry] : [])];

describe.each([
  { name: "insights", format: insightFormat, entries: insights, byHand: "### [09:10] hand — No rule\n\nBody.\n" },
  { name: "stream", format: streamFormat, entries: messages, byHand: '{"t":"09:10","s":"hand","m":"Message"}\n' },
])("$name", ({ format, entries, byHand }) => {
  const keysIn = (...parts) => readings(format.parse(bytes(...parts))).map(({ key }) => key);
  const copyOf = (entry) => format.parse(bytes(format.serialize(entry))).entries[0];

  test("a batch of copies that is cut at any byte gives whole entries only, whatever follows", () => {
    const property = fc.property(entries, entries, entries, (...all) => {
      const [first, torn, next] = all.map((entry) => format.serialize(copyOf(entry)));
      const isFragment = fragmentTest(format, [all[1]]);
      const record = bytes(torn);
      for (let cut = 0; cut < record.length; cut++) {
        const fragment = record.subarray(0, cut);
        for (const rest of ["", next, byHand, torn].map((text) => (text ? `\n${text}` : ""))) {
          const found = keysIn(byHand, first, fragment, rest).filter((key) => key !== all[1].key);
          expect(found).toEqual(keysIn(byHand, first, rest).filter((key) => key !== all[1].key));
        }
        expect(isFragment(fragment)).toBe(fragment.toString().trim() !== "");
      }
    });
    fc.assert(property, { ...SEEDED, numRuns: SEEDED.numRuns / 20 });
  });
});

test("a fragment without the signature is no entry once the whole follows it", () => {
  const { entry } = composeInsight({ session: "db", title: "The table", body: BODY });
  const record = insightFormat.serialize(entry);
  const copy = insightFormat.serialize(insightFormat.parse(bytes(record)).entries[0]);
  for (let cut = 0; cut < record.length; cut++) {
    const { entries } = insightFormat.parse(bytes(record.slice(0, cut), copy));
    expect(new Set(entries.map(({ key }) => key))).toEqual(new Set([entry.key]));
  }
});

test.each(["It is safe to drop it.\n\n---\n", "It is safe to keep it."])(
  "an entry by hand stays beside it: %j",
  (text) => {
    const { entry } = composeInsight({ session: "db", title: "The table", body: BODY });
    const file = bytes(`### [${entry.time}] db — The table\n\n${text}`, insightFormat.serialize(entry));
    expect(insightFormat.parse(file).entries).toHaveLength(2);
  },
);

test("the signature of a copy that was deleted by hand does not sign the next entry", () => {
  const { entry } = composeInsight({ session: "db", title: "The table", body: BODY }, NOW);
  const [signature] = insightFormat.serialize(entry, { mayBeCut: true }).split("###");
  expect(readings(insightFormat.parse(bytes(signature, "### [09:10] hand — No rule\n\nBody.\n")))).toHaveLength(1);
});
