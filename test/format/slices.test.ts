import { expect, test } from "vitest";
import { insightFormat } from "../../src/format/insights.ts";
import { eachEntry } from "../../src/format/slices.ts";
import { streamFormat } from "../../src/format/stream.ts";

test.each([
  [
    "insights",
    insightFormat,
    ["### [09:10] a — §\n\nBody.\n\n---\nstray\n", "## 09:10 b - §\nOpen", "### [09:10] c — §\nGlued.\n"],
  ],
  [
    "stream",
    streamFormat,
    ['{"t":"1","s":"a","m":"§"}', '{"t":"1","s":"b","m":"Torn\n', '{\n "s":"c",\n "m":"a "§"\nb"\n}\n'],
  ],
])("%s read in slices are those read whole", (_, format, records) => {
  const some = Array.from({ length: 9000 }, (_, n) => records[n % 3].replace("§", `${n}`.repeat(n % 97))).join("");
  const bytes = Buffer.from(`${some}${"x".repeat(2_500_000)}\n${some}`);
  const { entries, unfinished } = format.parse(bytes);
  const whole = [...entries, unfinished?.entry].filter(Boolean).map(({ key, start, end }) => `${key} ${start} ${end}`);
  expect(whole.length).toBeGreaterThan(11_000);
  expect(Array.from(eachEntry(format, bytes), ({ entry, start, end }) => `${entry.key} ${start} ${end}`)).toEqual(
    whole,
  );
});
