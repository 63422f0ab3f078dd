import fc from "fast-check";
import { parse } from "jsonc-parser";
import { expect, test } from "vitest";
import { reviseJson } from "../../src/install/json-entries.ts";

const server = { kind: "json-key", file: "", path: ["servers", "khala"], value: { command: "a b", args: ["mcp"] } };
const hook = { kind: "json-item", file: "", path: ["hooks", "After"], value: { run: "khala hook" } };
const edits = [server, hook];
const install = (text, wanted = edits) => reviseJson({ text, parents: [] }, [], wanted);
const read = (text) => {
  const errors = [];
  const value = parse(text.replace("\uFEFF", ""), errors, { allowTrailingComma: true });
  expect(errors).toEqual([]);
  return value;
};

const gap = fc.constantFrom("", "", " ", "\n", "\n  ", "\n\t", " // a, }\n", "/* ] */", "\n\n    ");
const container = (open, close, children) =>
  fc.tuple(children, fc.array(gap, { minLength: 9, maxLength: 9 }), fc.boolean()).map(([items, gaps, trailing]) => {
    const inner = items.map((item, i) => gaps[2 * i] + item + gaps[2 * i + 1]).join(",");
    return `${open}${inner}${trailing && items.length ? "," : ""}${gaps[8]}${close}`;
  });
const object = (keys) =>
  container(
    "{",
    "}",
    fc
      .shuffledSubarray(Object.keys(keys))
      .chain((chosen) => fc.tuple(...chosen.map((key) => keys[key].map((value) => `"${key}": ${value}`)))),
  );
const scalar = fc.constantFrom("1.0", '"한글 // }"', "null", '{"run":"other"}');
const settings = fc
  .tuple(
    fc.constantFrom("", "\uFEFF", "// top\n"),
    object({
      theme: scalar,
      servers: object({ other: scalar }),
      hooks: object({ Before: scalar, After: container("[", "]", fc.array(scalar, { maxLength: 3 })) }),
    }),
    fc.constantFrom("", "\n"),
    fc.boolean(),
  )
  .map(([top, body, end, crlf]) => (top + body + end).replaceAll("\n", crlf ? "\r\n" : "\n"));

test("in any layout, install adds only our entries, twice changes nothing, and uninstall restores every byte", () => {
  fc.assert(
    fc.property(settings, (text) => {
      const before = read(text);
      const state = install(text);
      expect(read(state.text)).toEqual({
        ...before,
        servers: { ...before.servers, khala: server.value },
        hooks: { ...before.hooks, After: [...(before.hooks?.After ?? []), hook.value] },
      });
      expect(reviseJson(state, edits, edits).text).toBe(state.text);
      expect(reviseJson(state, edits, [])).toEqual({ text, parents: [] });
    }),
    { seed: 7, numRuns: 1000 },
  );
});

test.each(["", "\n", "// nothing yet", "\uFEFF"])("a file with no value, %j, comes back as it was", (text) => {
  const state = install(text);
  expect(read(state.text).servers.khala).toEqual(server.value);
  expect(reviseJson(state, edits, []).text).toBe(text);
});

test("entries are written in the file's own style, after its comments", () => {
  const { text } = install('{\n\t"a": 1 // why\n}\n', [{ ...server, value: true }]);
  expect(text).toBe('{\n\t"a": 1, // why\n\t"servers": {\n\t\t"khala": true\n\t}\n}\n');
});

test("what others add later stays, even inside a parent that Khala made", () => {
  const state = install("{}");
  const changed = read(state.text);
  changed.servers.other = 1;
  changed.hooks.After.push("theirs");
  const { text } = reviseJson({ ...state, text: JSON.stringify(changed, null, 4) }, edits, []);
  expect(text).toBe(JSON.stringify({ servers: { other: 1 }, hooks: { After: ["theirs"] } }, null, 4));
});

test("an upgrade replaces the old entries", () => {
  const newer = edits.map((edit) => ({ ...edit, value: { run: "new" } }));
  const state = reviseJson(install("{}"), edits, newer);
  expect(read(state.text)).toEqual({ servers: { khala: { run: "new" } }, hooks: { After: [{ run: "new" }] } });
  expect(reviseJson(state, newer, []).text).toBe("{}");
});

test("of two equal keys, the one that the host reads is edited", () => {
  const { text } = install('{"servers": {"a": 1}, "servers": {}}', [server]);
  expect(JSON.parse(text).servers).toEqual({ khala: server.value });
});

test.each([
  ['{\n"a": 1\n"b": 2}', "not valid JSON (CommaExpected on line 3)"],
  ["[]", "its content is not an object"],
  ['{"hooks": {"After": {}}}', '"hooks.After" is not an array'],
  ['{"servers": {"khala": "mine"}}', '"servers.khala" entry that Khala did not write'],
])("%j is refused", (text, cause) => {
  expect(() => install(text)).toThrow(cause);
});
