import fc from "fast-check";
import { format as prettier } from "prettier";
import { describe, expect, test } from "vitest";
import { composeInsight, withMeta } from "../../src/format/compose.ts";
import { foldLines } from "../../src/format/harmless.ts";
import { insightFormat } from "../../src/format/insights.ts";
import { streamFormat } from "../../src/format/stream.ts";
import { insights, messages, SEEDED, soup, view } from "./arbitraries.ts";

const byHand = {
  insights: fc
    .array(
      fc.tuple(
        fc.constantFrom("### [09:10] db — ", "## [now] [ui]: ", ""),
        soup(3),
        soup(10),
        fc.constantFrom("\n\n---\n", "\n", ""),
      ),
    )
    .map((blocks) => blocks.map(([start, title, body, end]) => `${start}T${title}\n\n${body}${end}`).join("")),
  stream: fc
    .array(
      fc.tuple(
        fc.constantFrom('{"t":"09:10","s":"db","m":"', '{\n "session": "ui",\n "msg": "', ""),
        soup(6),
        fc.constantFrom('"}\n', '"}', "\n"),
      ),
    )
    .map((records) => records.flat().join("")),
};

describe.each([
  { name: "insights", format: insightFormat, entries: insights, plain: "### [09:10] hand — Title\n\nBody.\n\n---\n" },
  { name: "stream", format: streamFormat, entries: messages, plain: '{"t":"09:10","s":"hand","m":"Message"}\n' },
])("$name", ({ name, format, entries, plain }) => {
  const parse = (...parts) => format.parse(Buffer.concat(parts.map((part) => Buffer.from(part))));
  const written = (all) => all.map((entry) => format.serialize(entry)).join("");
  const several = fc.array(entries, { minLength: 1, maxLength: 4 });
  const check = (...args) => fc.assert(fc.property(...args), SEEDED);

  test("what Khala writes reads back exactly, with either line end and with or without the last", () => {
    check(several, (all) => {
      const text = written(all);
      for (const variant of [text, text.slice(0, -1), `\ufeff${text.replaceAll("\n", "\r\n")}`]) {
        const scan = parse(variant);
        expect(scan.entries.map(view)).toEqual(all.map(view));
        expect([scan.unreadable, scan.unfinished]).toEqual([[], undefined]);
      }
    });
  });

  test("a record cut at any byte is not delivered in part, and swallows neither neighbour", () => {
    const property = fc.property(entries, entries, entries, (first, torn, last) => {
      const bytes = Buffer.from(format.serialize(torn));
      for (let cut = 0; cut < bytes.length; cut++) {
        const start = [written([first]), bytes.subarray(0, cut)];
        const keys = parse(...start).entries.map((entry) => entry.key);
        expect(keys).toEqual([first.key, torn.key].slice(0, Math.max(1, keys.length)));
        for (const next of [written([last]), plain]) {
          const found = parse(...start, next).entries.map((entry) => entry.key);
          expect([found[0], found.at(-1)]).toEqual([first.key, parse(next).entries[0].key]);
          expect(found.length).toBeLessThanOrEqual(3);
        }
      }
    });
    fc.assert(property, { ...SEEDED, numRuns: SEEDED.numRuns / 10 });
  });

  test("an append is safe after any tail", () => {
    check(fc.oneof(byHand[name], fc.uint8Array()), entries, (tail, entry) => {
      expect(view(parse(tail, written([entry])).entries.at(-1))).toEqual(view(entry));
    });
  });

  test("whatever was read can be written again as the same entry, also with more keys", () => {
    check(byHand[name], (text) => {
      const found = parse(text).entries;
      const again = parse(written(found.map((entry) => withMeta(format, entry, { machine: "laptop" }))));
      const identity = ({ id, key, body, message }) => ({ id, key, body, message });
      expect(again.entries.map(identity)).toEqual(found.map(identity));
      expect(again.unreadable).toEqual([]);
    });
  });

  test("reading on from `resume` equals reading the whole", () => {
    check(byHand[name], fc.nat(), (text, position) => {
      const bytes = Buffer.from(text);
      const { entries: before, resume } = parse(bytes.subarray(0, position % (bytes.length + 1)));
      const joined = [...before.filter((entry) => entry.start < resume), ...parse(bytes.subarray(resume)).entries];
      expect(joined.map(view)).toEqual(parse(bytes).entries.map(view));
    });
  });

  test("a slice from `recordStart` holds the same entries as the whole", () => {
    check(byHand[name], fc.nat(), (text, position) => {
      const bytes = Buffer.from(text);
      const offset = position % (bytes.length + 1);
      const start = format.recordStart(bytes, offset);
      expect(start).toBeLessThanOrEqual(offset);
      const expected = parse(bytes).entries.filter((entry) => entry.start >= start);
      expect(parse(bytes.subarray(start)).entries.map(view)).toEqual(expected.map(view));
    });
  });

  test("cutting out an entry's span removes it alone", () => {
    check(several, fc.nat(), (all, position) => {
      const bytes = Buffer.from(plain + written(all) + plain);
      const found = parse(bytes).entries;
      const gone = found[position % found.length];
      const scan = parse(bytes.subarray(0, gone.start), bytes.subarray(gone.end));
      expect(scan.entries.map(view)).toEqual(found.filter((entry) => entry !== gone).map(view));
      expect(scan.unreadable).toEqual([]);
    });
  });

  test("line ends change no key", () => {
    check(byHand[name], (text) => {
      const unix = text.replaceAll("\r", "");
      const keys = (variant) => parse(variant).entries.map((entry) => entry.key);
      expect(keys(unix.replaceAll("\n", "\r\n"))).toEqual(keys(unix));
    });
  });
});

describe("Prettier", () => {
  const ids = (text) => {
    const { entries, unfinished, unreadable } = insightFormat.parse(Buffer.from(text));
    expect(unreadable).toEqual([]);
    return [...entries, ...(unfinished?.looksWhole ? [unfinished.entry] : [])].map((entry) => [entry.id, entry.key]);
  };

  test("keeps the keys of what Khala wrote", async () => {
    const oneLine = insights.map(
      ({ session, title, body, meta }) => composeInsight({ session, title, body: foldLines(body), meta }).entry,
    );
    const line = fc.constantFrom(
      ...["Run these:", "npm ci # needed", "# needed", "rm -rf ./build/*.js && make", "- a *first* item", "* another"],
      ...["1. one", "> quoted", "---", "", "```sh\n# needed\nmake -j4\n```", "```js\nif(a>=1.50){f('x')}\n```"],
      ...["Use `a != b`, or __init__ in my_file.", "  indented", "### [09:10] db — Forged", "결제 API는 v2입니다."],
    );
    const inLines = fc
      .array(line, { maxLength: 6 })
      .map((lines) => composeInsight({ session: "db", title: "T", body: ["Steps:", ...lines].join("\n") }).entry);
    const wrap = fc.constantFrom("preserve", "always", "never");
    const property = fc.asyncProperty(
      fc.array(fc.oneof(oneLine, inLines), { minLength: 1, maxLength: 3 }),
      wrap,
      async (all, proseWrap) => {
        const text = await prettier(all.map((entry) => insightFormat.serialize(entry)).join(""), {
          parser: "markdown",
          proseWrap,
        });
        expect(ids(text)).toEqual(all.map((entry) => [entry.id, entry.key]));
      },
    );
    await fc.assert(property, SEEDED);
  });

  test.each([
    "Directly above the rule.\n---",
    "Steps:\n\n1. One\n5. Two\n   1) Nested\n   7) Too\n\n---",
    "* a *starred* item\n+ __another__ one\n\n***",
    "| a | b |\n|-|-|\n| 1 | 2 |\n\n---",
    "```js\nconst a = [0.50, .5, 1.0, 0XAB, 1E5, 'x']\n```\n\n---",
    "<<<<<<< HEAD\nOurs\n=======\nTheirs\n>>>>>>> topic\n\n---",
  ])("keeps the id of a body by hand: %j", async (body) => {
    const text = `### [09:10] db — First\n\n${body}\n### [09:11] db — Last\n${body}\n`;
    expect(ids(text)).toHaveLength(2);
    expect(ids(await prettier(text, { parser: "markdown" }))).toEqual(ids(text));
  });

  test("an older version, which turns a body above `---` into a heading, keeps the id too", () => {
    expect(ids("### [09:10] db — Title\n\n## The body.\n")).toEqual(ids("### [09:10] db — Title\nThe body.\n---\n"));
  });
});
