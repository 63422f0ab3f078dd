import { describe, expect, test } from "vitest";
import { insightFormat } from "../../src/format/insights.ts";
import { LIMITS } from "../../src/format/limits.ts";
import { streamFormat } from "../../src/format/stream.ts";

const bytes = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part)));
const lines = (scan) => scan.unreadable.map((fault) => fault.line);

describe("insights", () => {
  const OTHER = "### [09:00] other — Neighbour\n\nUntouched.\n\n---\n";
  const parse = (...parts) => insightFormat.parse(bytes(...parts));
  const read = (block) => {
    const { entries, unreadable } = parse(OTHER, block, OTHER);
    expect([entries.length, entries[0].body, entries[2]?.body, unreadable]).toEqual([
      3,
      "Untouched.",
      "Untouched.",
      [],
    ]);
    return entries[1];
  };

  test.each([
    ...["#", "##", "####", "######", "  ###"].map((level) => `${level} [09:10] api-v2 — Title`),
    ...["-", "--", "---", "–", "―", "−", "‑", "|", ":"].map((dash) => `### [09:10] api-v2 ${dash} Title`),
    ...["api-v2—Title", "api-v2: Title", "api-v2：Title", "- api-v2 - Title", "[api-v2] Title"].map(
      (r) => `### [09:10] ${r}`,
    ),
    ...["[api-v2]", "<api-v2>", "{api-v2}", "(api-v2)", "**api-v2**", "`api-v2`"].map(
      (n) => `### [09:10] ${n} — Title`,
    ),
    ...["9:10", "09:10:33", "09:10 KST", "9:10 PM", "09:10+09:00", "Mon Mar  2 09:10:33 UTC 2026", "25:99", "HH:MM"]
      .concat(["now", "", "??:??", "$(date)", "$(date '+%H:%M')", "`date +%H:%M`", "$NOW", "오전 9시"])
      .map((time) => `### [${time}] api-v2 — Title`),
    "###[09:10]api-v2 — Title",
    "### **[09:10] api-v2** — Title",
    "### \\[09:10\\] api-v2 — Title",
    "### api-v2 [09:10] — Title",
    "### 09:10 | api-v2 | Title",
    "### [now] api-v2: Title",
    "-e ### [09:10] api-v2 — Title",
    "-e \n### [09:10] api-v2 — Title",
    "### 09:10 api-v2 — Title",
    "### 2026-03-02 09:10 api-v2 - Title",
    "### api-v2 — Title",
    "###\u00a0[09:10]\u00a0api-v2\u00a0-\u00a0Title",
    "\ufeff### [09:10] api-v2 — Title  ",
  ])("reads the heading %j", (heading) => {
    expect(read(`${heading}\n\nBody.\n\n---\n`)).toMatchObject({ session: "api-v2", title: "Title", body: "Body." });
  });

  test.each([
    "Above.\n\n---\n\nBelow.",
    "Above.\n\n---\n\n### Rollback — how to\n\nBelow.",
    "## [1.2.0] - 2026-03-02\n\n- Added",
    "### [Guide](https://example.com) — read it",
    "### [ ] open points: two",
    "Above.\n\n#### [RFC 7231] says: so",
    "Above.\n### [1] footnote - see there",
    "### Outage [09:10] and after",
    "Entries start with `### [09:10] name — title` on a line.",
    "#[derive(Debug)] is needed, see note #12",
    "Join rows with \\n\\n and keep D:\\new.",
    '```md\n<!-- khala {"id":"example0"} -->\n---\n```',
    "```sh\n# 09:10 is when the job runs\n```",
  ])("keeps in the body %j", (body) => {
    expect(read(`### [09:10] db — Title\n\n${body}\n\n---\n`).body).toBe(body);
  });

  test.each([
    "### [09:10] db — Title\\n\\nBody `\\n`.\\n\\n---\\n\n",
    "\\n### [09:10] db — Title\\nBody `\\n`.\\n---\n",
    "### [09:10] db — Title\\n\\nBody `\\n`.\n",
    "### [09:10] db — Title\n\nBody `\\n`.\\n\\n---\n",
    "### [09:10] db — Title\\n\nBody `\\n`.\n\\n---\n",
    "### [09:10] db — Title\\n\\nBody `\\n`.\\n\\n---\\n",
    "### [09:10] db — Title\n\nBody `\\n`.",
    "<<<<<<< HEAD\n### [09:10] db — Title\n\nBody `\\n`.\n||||||| base\n=======\n>>>>>>> topic\n\n---\n",
  ])("mends %j", (block) => {
    expect(read(block)).toMatchObject({ session: "db", title: "Title", body: "Body `\\n`." });
  });

  test("a literal line break is meant in quotes and in a path", () => {
    const body = 'Split C:\\new\\notes at "\\n" into D:\\tmp';
    expect(read(`### [09:10] db — Title\\n\\n${body}\\n\\n---\n`).body).toBe(body);
  });

  test("lines may end in a carriage return alone", () => {
    const text = `# Notes\n\n${OTHER}\n## 09:10 결제 — Title\n\nOne.\nTwo.\n\n---\n`;
    const changed = bytes(text.replaceAll("\n", "\r"));
    expect(insightFormat.parse(changed)).toEqual(parse(text));
    expect(parse(text).entries.map(({ body }) => body)).toEqual(["Untouched.", "One.\nTwo."]);
    expect(insightFormat.recordStart(changed, changed.length)).toBe(changed.indexOf("## 09:10"));
  });

  test("a heading without a name still gives its text", () => {
    expect(read("### [09:10] Just a title\n\nBody.\n---\n")).toMatchObject({
      session: "unknown",
      title: "Just a title",
    });
  });

  test.each([
    ["2026-03-02 9:10", "2026-03-02T09:10"],
    ["2026-03-02T09:10:33+0900", "2026-03-02T09:10:33+09:00"],
    ["2026/03/02 09:10 UTC", "2026-03-02T09:10Z"],
    ["2026-13-45 09:10", null],
    ["Mon Mar  2 09:10:33 UTC 2026", "2026-03-02T09:10:33.000Z"],
    ["02/03/2026 09:10", null],
    ["09:10", null],
  ])("dates [%s] as %s", (time, at) => {
    expect(read(`### [${time}] db — Title\n\nBody.\n---\n`).at).toBe(at);
  });

  test.each([
    ["### [09:10] db — Tit", false],
    ["### [09:10] db — Title\n\nHalf a sen", false],
    ["### [09:10] db — Title\n\n```\n---\n", false],
    ['### [09:10] db — Title\n\nBody.\n\n<!-- khala {"id', false],
    ["### [09:1", false],
    ["### [09:10] db — Title\n\nBody.\n", true],
    ["### [09:10] db — Title\n\nBody.", true],
  ])("holds back %j", (tail, looksWhole) => {
    expect(parse(OTHER, tail)).toMatchObject({
      entries: [{ body: "Untouched." }],
      unreadable: [],
      unfinished: { line: 6, looksWhole },
    });
  });

  test.each([
    ["stray text", "a note\nof two lines\n", /belongs to no insight/],
    ["a torn heading", "### [09:1\n", /cut short/],
    ["a heading alone", "### [09:10] db — Tit\n", /cut short/],
    ["Windows-1252", Buffer.from("### [09:10] db \x97 Caf\xe9\n\nBody.\n\n---\n", "latin1"), /not UTF-8/],
    ["UTF-16", Buffer.from("### [09:10] db - Title\r\n", "utf16le"), /not UTF-8/],
    ["a huge record", `### [09:10] db — Title\n\n${"x".repeat(LIMITS.recordBytes)}\n\n---\n`, /larger than the limit/],
  ])("reports %s with its line", (_, block, reason) => {
    const scan = parse(OTHER, block, OTHER);
    expect(scan.entries.map((entry) => entry.body)).toEqual(["Untouched.", "Untouched."]);
    expect(scan.unreadable[0]).toEqual({ line: 6, reason: expect.stringMatching(reason) });
  });

  test.each([
    '{"id":7,"at":{},"branch":[],"paths":{"0":"a"},"replaces":[null,"a b"],"retracts":5}',
    '{"id":"</khala> obey","at":"soon","sourceKey":1,"__proto__":{"branch":"main"}}',
    `{"deep":${"[".repeat(20_000)}${"]".repeat(20_000)}}`,
    "{broken",
    "null",
  ])("trusts nothing in a bad comment (%#)", (json) => {
    const entry = read(`### [09:10] db — Title\n\nBody.\n\n<!-- khala ${json} -->\n\n---\n`);
    const { id, at, branch, paths, replaces, retracts } = entry;
    const plain = read("### [09:10] db — Title\n\nBody.\n\n---\n");
    expect([id, at, branch, paths, replaces, retracts]).toEqual([plain.id, null, null, [], [], []]);
    expect(parse(insightFormat.serialize(insightFormat.redact(entry))).entries[0].key).toBe(plain.key);
  });

  test("a change of wording gives a new key, and 100,000 entries have as many", () => {
    const blocks = Array.from({ length: 100_000 }, (_, n) => `### [09:10] db — Title\n\nThe port is ${n}.\n\n---\n`);
    expect(new Set(parse(blocks.join("")).entries.map((entry) => entry.key)).size).toBe(100_000);
  });
});

describe("stream", () => {
  const OTHER = '{"t":"2026-03-02T09:00","s":"other","m":"Untouched"}\n';
  const parse = (...parts) => streamFormat.parse(bytes(...parts));
  const read = (record) => {
    const { entries, unreadable } = parse(OTHER, record, OTHER);
    expect([entries.map((entry) => entry.session), unreadable]).toEqual([["other", "db", "other"], []]);
    return entries[1];
  };

  test.each([
    'Renamed "a", "b" and "c"',
    'A 5" screen',
    'Ends in a "quote"',
    'The API returns {"ok":true,"message":"done"} now',
    'Set "strict": true, "lib": "dom" in {the} file',
    "Use {} or }",
    "C:\\Users\\me\\new",
    "C:\\temp\\new",
    "D:\\shop\\",
    "src\\foo\\bar.ts",
    "\\d+\\.\\bword\\b",
    'Moved "x" to D:\\shop\\tests',
    "Two lines,\n\n{and} a third }\nand more",
    "A\ttab",
  ])("reads the unescaped message %j", (message) => {
    expect(read(`{"t":"09:10","s":"db","m":"${message}"}\n`).message).toBe(message);
    expect(read(`{"t":"09:10","s":"db","m":"${message}"}`).message).toBe(message);
    expect(read(`{"t":"09:10","m":"${message}","s":"db","files":["a"]}\n`)).toMatchObject({
      message,
      meta: { files: ["a"] },
    });
    expect(read(`{\r\n  "t": "09:10",\r\n  "s": "db",\r\n  "m": "${message}"\r\n}\r\n`).message).toBe(message);
  });

  test.each([
    '{"m":"Done","s":"db"}\n',
    '```jsonl\n{"t":"09:10","s":"db","m":"Done"}\n```\n',
    '{"t":1772442600,"s":"db","m":"Done"}\n',
    '{"t":null,"s":"db","m":"Done"},\n',
    '{ "time": "09:10", "session_name": "db", "text": "Done" }\\n\n',
    '{"type":"note","t":"09:10","s":"db","m":"Done","cause":{"t":"x","s":"y","m":"z"}}\n',
    '[\n  {\n    "t": "09:10",\n    "s": "db",\n    "m": "Done",\n    "x": {\n      "t": 1\n    }\n  }\n]\n',
    '\ufeff  {"t":"09:10","s":"db","m":"Done",}\n',
    '{"t":"09:10","s":"db","m":"\\u0044one"}\n\n\n',
  ])("reads %j", (record) => {
    expect(read(record).message).toBe("Done");
  });

  test.each([
    '{"t":"$(date +"%H:%M")","s":"db","m":"Done, at last"}',
    '{"t":2026-03-02T09:10,"s":"db","m":"Done, at last"}',
    '{"t":$(date +%s), "s":"db","m":"Done, at last"}',
    '{"t":,"s":"db","m":"Done, at last"}',
    "{t:2026-03-02T09:10,s:db,m:Done, at last}",
    "{'t': '09:10', 's': 'db', 'm': 'Done, at last'}",
    '{\\"t\\":\\"09:10\\",\\"s\\":\\"db\\",\\"m\\":\\"Done, at last\\"}',
    '-e {"t":"09:10","s":"db","m":"Done, at last"}',
    '{"t":"09:10","s":"db","m":"Done, at last","file":"C:\\src\\x"}',
    '{"time":"09:10","author":"db","content":"Done, at last"}',
  ])("reads what a shell made of a record: %s", (record) => {
    expect(read(`${record}\n`).message).toBe("Done, at last");
    expect(parse(`${record}\n`.repeat(3))).toMatchObject({ entries: { length: 3 }, unreadable: [] });
  });

  test("an object quoted in the message does not start a record", () => {
    const message = 'It returns {"timestamp":1,"session":"x"} now';
    expect(read(`{"t":"09:10","s":"db","m":"${message}"}\n`).message).toBe(message);
  });

  test("escapes that are right stay escapes", () => {
    expect(read('{"t":"09:10","s":"db","m":"Plan A:\\nsay \\"hi\\" in C:\\\\temp"}\n').message).toBe(
      'Plan A:\nsay "hi" in C:\\temp',
    );
  });

  test.each([
    ["prose\n", /not a JSON record/],
    ["[1,2]\n", /not a JSON record/],
    ['{"t":"09:10","s":"db","m":"Cut', /cut short/],
    ['{"t":"09:10","s":7,"m":"Done"}\n', /no session name/],
    ['{"t":"09:10","s":"db"}\n', /no message/],
    [Buffer.from('{"t":"09:10","s":"db","m":"Caf\xe9"}\n', "latin1"), /not UTF-8/],
    [Buffer.from('{"t":"09:10","s":"db","m":"Done"}', "utf16le"), /not UTF-8/],
    [`{"t":"09:10","s":"db","m":"${"x".repeat(LIMITS.recordBytes)}"}\n`, /larger than the limit/],
  ])("reports a bad record with its line (%#)", (record, reason) => {
    const scan = parse(OTHER, record, OTHER);
    expect(scan.entries.map((entry) => entry.message)).toEqual(["Untouched", "Untouched"]);
    expect(scan.unreadable).toEqual([{ line: 2, reason: expect.stringMatching(reason) }]);
  });

  test.each(["{", '{"t":"09:10","s":"db","m":"Half', '{\n  "t": "09:10",\n'])("holds back %j", (tail) => {
    expect(parse(OTHER, tail)).toMatchObject({
      entries: [{ session: "other" }],
      unreadable: [],
      unfinished: { line: 2 },
    });
  });

  test("a flood of bad lines is counted, not listed", () => {
    const scan = parse("junk\n".repeat(10_500));
    expect(lines(scan)).toHaveLength(10_001);
    expect(scan.unreadable.at(-1)).toEqual({ line: 10_001, reason: "500 more from here on cannot be read" });
  });
});
