import fc from "fast-check";
import { expect, test } from "vitest";
import { composeInsight } from "../../src/format/compose.ts";
import { insightFormat } from "../../src/format/insights.ts";
import { LIMITS } from "../../src/format/limits.ts";
import { streamFormat } from "../../src/format/stream.ts";
import { fromRecord, toRecord } from "../../src/sync/envelope.ts";
import { Keyring, newKey } from "../../src/sync/keyring.ts";

const key = newKey();
const keyring = new Keyring(key);
const runs = { seed: 8, numRuns: 200 };

test("any text comes back on another machine with the key", () => {
  fc.assert(
    fc.property(fc.string({ unit: "binary", maxLength: 600 }), (text) => {
      expect(new Keyring(key).open("slot", keyring.seal("slot", { text }))).toEqual({ text });
    }),
    runs,
  );
});

test("no flipped bit and no cut goes unnoticed", () => {
  const sealed = keyring.seal("slot", { text: "hello" });
  for (let index = 0; index < sealed.length; index++) {
    const altered = Buffer.from(sealed);
    altered[index] ^= 1 << (index % 8);
    expect(keyring.open("slot", altered)).toBeUndefined();
    expect(keyring.open("slot", sealed.subarray(0, index))).toBeUndefined();
  }
});

test("a message opens only in its own slot and with its own key", () => {
  const sealed = keyring.seal("slot", { text: "hello" });
  const other = new Keyring(newKey());
  expect(keyring.open("another", sealed)).toBeUndefined();
  expect(other.open("slot", sealed)).toBeUndefined();
  expect(other.streamName).not.toBe(keyring.streamName);
  expect(other.slot("entry")).not.toBe(keyring.slot("entry"));
});

test("equal texts look different, and short ones are equally long", () => {
  const [first, second, longer] = ["a", "a", "a".repeat(200)].map((text) => keyring.seal("slot", { text }));
  expect(first.equals(second)).toBe(false);
  expect(longer.length).toBe(first.length);
});

test("an entry keeps its key, id and text on the way, and the machine that first wrote it", () => {
  const pieces = fc.constantFrom("### [10:00] x — y", "\n---\n", '<!-- khala {"id":"a"} -->', "한글", "\\", " ", "a");
  fc.assert(
    fc.property(fc.array(pieces, { maxLength: 12 }), (parts) => {
      const { entry } = composeInsight({ session: "auth", title: "Title", body: `Body ${parts.join("")}` });
      const first = fromRecord(insightFormat, toRecord(insightFormat, entry, "laptop-1"));
      const second = fromRecord(insightFormat, toRecord(insightFormat, first, "box-2"));
      expect([second.key, second.id, second.body]).toEqual([entry.key, entry.id, entry.body]);
      expect(second.meta.machine).toBe("laptop-1");
    }),
    runs,
  );
});

test("a record is refused unless it is one entry of a named machine within the size limit", () => {
  const line = (fields) => `${JSON.stringify({ t: "2026-02-06T14:42", s: "a", m: "hi", machine: "m-1", ...fields })}\n`;
  expect(fromRecord(streamFormat, line({}))?.message).toBe("hi");
  for (const record of [
    "",
    line({}) + line({ m: "again" }),
    line({ machine: undefined }),
    line({ machine: "two\nlines" }),
    line({ m: "x".repeat(LIMITS.recordBytes) }),
    // Within the limit as sent, and past it once escaped.
    line({ m: `x${"\n".repeat(LIMITS.recordBytes / 4)}` }),
  ]) {
    expect(fromRecord(streamFormat, record)).toBeUndefined();
  }
});
