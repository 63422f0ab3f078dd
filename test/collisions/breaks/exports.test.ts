import { expect, test } from "vitest";
import { breaksOf, GAP } from "./merging.ts";

const SLUG = "function slug(title) {\n  return title;\n}\n";
const PAD = "function pad() {}\n";
const IMPORT = 'import { slug } from "./text";\n';

/** One side changes `src/text.ts` from `before` to `after`, and the other adds a file beside it. */
const importing = (before: string, after: string, use = IMPORT, more = {}) =>
  breaksOf({ "src/text.ts": before }, { "src/text.ts": after, ...more }, { "src/page.ts": use });

test.each([
  ["a function", `export ${SLUG}`, SLUG, 1],
  ["one of two", `export ${PAD}export async ${SLUG}`, `export ${PAD}async ${SLUG}`, 2],
  [
    "a constant",
    "export const slug = 1;\nexport const b = f(a, slug);\n",
    "const slug = 1;\nexport const b = f(a, slug);\n",
    1,
  ],
  ["a type", "export type slug = 1;\nexport let a: slug;\n", "type slug = 1;\nexport let a: slug;\n", 1],
  ["a name in a list", `${SLUG}export { pad, slug };\n`, `${SLUG}export { pad };\n`, 4],
  ["a line of a list", `${SLUG}export {\n  pad,\n  slug,\n};\n`, `${SLUG}export {\n  pad,\n};\n`, 5],
  ["an alias", `${PAD}export { pad as slug };\n`, `${PAD}export { pad };\n`, 2],
  ["a name that becomes the default", `export ${SLUG}`, `export default ${SLUG}`, 1],
  ["a key of module.exports", `${SLUG}module.exports = { pad, slug };\n`, `${SLUG}module.exports = { pad };\n`, 4],
  ["a member of exports", `${SLUG}exports.slug = slug;\n`, SLUG, 3],
])("the export of %s is removed, and the other side imports it", async (_, before, after, line) => {
  expect(await importing(before, after)).toEqual([`slug: unexports src/text.ts:${line} / uses src/page.ts:1`]);
});

test.each([
  ['import {\n  slug as make,\n} from "./text.js";\n', 2],
  ['import * as text from "@/text";\ntext.slug();\n', 2],
  ['export { slug } from "./text";\n', 1],
  ['const { slug } = await import("./text");\n', 1],
])("it is found in %j", async (use, line) => {
  expect(await importing(`export ${SLUG}`, SLUG, use)).toEqual([
    `slug: unexports src/text.ts:1 / uses src/page.ts:${line}`,
  ]);
});

test("a default export that becomes a named one", async () => {
  const change = [`export default ${SLUG}`, `export ${SLUG}`] as const;
  expect(await importing(...change, 'import make from "./text";\n')).toEqual([
    "default: unexports src/text.ts:1 / uses src/page.ts:1",
  ]);
  expect(await importing(...change, 'import * as text from "./text";\nimport type { A } from "./text";\n')).toEqual([]);
  expect(await importing(change[0], `${SLUG}export { slug as default };\n`, 'import a from "./text";\n')).toEqual([]);
});

test("an import through index files counts, unless they now get the name elsewhere", async () => {
  const base = {
    "lib/index.ts": 'export * from "./text";\nexport * from "./other";\n',
    "lib/text/index.ts": 'export * from "./slug";\n',
    "lib/text/slug.ts": `export ${SLUG}`,
    "lib/other.ts": `export ${PAD}`,
  };
  const [hidden, use] = [{ "lib/text/slug.ts": SLUG }, { "page.ts": 'import { slug } from "./lib";\n' }];
  expect(await breaksOf(base, hidden, use)).toEqual(["slug: unexports lib/text/slug.ts:1 / uses page.ts:1"]);
  expect(await breaksOf(base, { ...hidden, "lib/other.ts": `export ${SLUG}` }, use)).toEqual([]);
});

test.each([
  ["a list that exports it instead", `${SLUG}export {\n  slug,\n};\n`],
  ["an alias that exports it instead", `${PAD}export { pad as slug };\n`],
  ["one of several variables", "export const a = f(1, 2),\n  slug = 2;\n"],
  ["a pattern", "export const { a, b: slug } = f();\n"],
  ["a file that may pass it on", `${SLUG}export * from "./more";\n`],
  ["a change to CommonJS", `${SLUG}module.exports = { slug };\n`],
  ["exports that are made at run time", `${SLUG}Object.assign(module.exports, all);\n`],
  ["a new signature", "export const slug = (title, length) => title;\n"],
  ["an import from elsewhere", SLUG, 'import { slug } from "./other";\nimport { slug as b } from "text";\nslug();\n'],
  ["another import from the file", SLUG, 'import { pad } from "./text";\nconst slug = pad(a.slug);\n'],
])("silent for %s", async (_, after, use = IMPORT) => {
  expect(await importing(`export ${SLUG}`, after, use)).toEqual([]);
});

test("silent for a use in the file itself, and where the user exports it too", async () => {
  const text = (start: string, end = "") => ({ "src/text.ts": `${start}${SLUG}${GAP}one();\n${end}` });
  expect(await breaksOf(text("export "), text(""), text("export ", "slug();\n"))).toEqual([]);
  const again = { ...text("export ", "export { slug };\n"), "src/page.ts": IMPORT };
  expect(await breaksOf(text("export "), text(""), again)).toEqual([]);
});

test("silent for a new use of an import that the remover has pointed elsewhere", async () => {
  const page = (from: string, end = "") => ({ "page.ts": `import { slug } from "./${from}";\n${GAP}one();\n${end}` });
  const moved = { "text.ts": 'import { slug } from "./slug";\n', "slug.ts": `export ${SLUG}`, ...page("slug") };
  expect(await breaksOf({ "text.ts": `export ${SLUG}`, ...page("text") }, moved, page("text", "slug();\n"))).toEqual(
    [],
  );
});

test("a merged tree clears it once the export is back or the import is gone", async () => {
  const [base, hidden, use] = [{ "text.ts": `export ${SLUG}` }, { "text.ts": SLUG }, { "page.ts": IMPORT }];
  expect(await breaksOf(base, hidden, use, { ...hidden, ...use })).toHaveLength(1);
  expect(await breaksOf(base, hidden, use, use)).toEqual([]);
  expect(await breaksOf(base, hidden, use, { ...hidden, "page.ts": SLUG })).toEqual([]);
});

test("in Rust a removed pub counts, except in the modules below", async () => {
  const text = (start: string) => ({ "src/text.rs": `${start}fn slug() {}\n` });
  const use = "use crate::text::slug;\n";
  expect(await breaksOf(text("pub "), text(""), { "src/page.rs": use })).toEqual([
    "slug: unexports src/text.rs:1 / uses src/page.rs:1",
  ]);
  expect(await breaksOf(text("pub "), text(""), { "src/text/inner.rs": use })).toEqual([]);
  expect(await breaksOf(text("pub "), text("pub(crate) "), { "src/page.rs": use })).toEqual([]);
});

test.each([
  ["text in JSX that opens a comment", "const help = <p>Matches src/*.ts</p>;\n"],
  ["text in JSX that opens a template", "const help = <p>Press `</p>;\n"],
  ["a regular expression after return", "function isCode(s) {\n  return /^`/.test(s);\n}\n"],
  ["a regular expression after a condition", "if (a) /^`/.test(s);\n"],
])("%s hides no export", async (_, code) => {
  const [before, end] = [`export ${SLUG}${code}`, "const q = `a`; /* b */\n"];
  expect(await importing(before, `${SLUG}${code}export { slug };\n${end}`)).toEqual([]);
  expect(await importing(before, `${SLUG}${code}export * from "./more";\n${end}`)).toEqual([]);
  expect(await importing(before, `${PAD}${code}export {\n  pad as slug,\n};\n${end}`)).toEqual([]);
  expect(await importing(before, `${SLUG}${code}export ${PAD}${end}`)).toHaveLength(1);
});

test("an export after a regular expression with a backtick is found", async () => {
  const text = (start: string) => `const isCode = (s) => /^\`/.test(s);\n${start}${SLUG}const q = \`a\`;\n`;
  expect(await importing(text("export "), text(""))).toHaveLength(1);
});

test.each([
  ["a named import", 'import { api } from "./text";\napi.slug();\n'],
  ["a default import", 'import api from "./text";\napi.slug();\n'],
  ["a default import beside the namespace", 'import api, * as text from "./text";\napi.slug();\n'],
  ["a component", 'import { Menu } from "./text";\nconst a = <Menu.slug />;\n'],
  ["a part of what is required", 'const { api } = require("./text");\napi.slug();\n'],
  ["a call's result", 'require("./text").open().slug();\n'],
  ["a parameter named like the namespace", 'import * as text from "./text";\nfunction f(text) {\n  text.slug();\n}\n'],
  ["a member named like the namespace", 'import * as text from "./text";\npage.text.slug();\n'],
])("silent for a member of %s, whether the export or the function goes", async (_, use) => {
  const rest = "export const api = make();\nexport default api;\n";
  expect(await importing(`export ${SLUG}${rest}`, SLUG + rest, use)).toEqual([]);
  expect(await importing(`export ${SLUG}${rest}`, rest, use)).toEqual([]);
});

test.each([
  ['const text = require("./text");\ntext.slug();\n', 1],
  ['const text = await import("./text");\nf(...text.slug);\n', 1],
  ['import text from "./text";\ntext.slug();\n', 1],
  ['require("./text").slug();\n', 1],
  ['(await import("./text")).slug();\n', 1],
  ['const { pad } = require("./text");\npad.slug();\n', 0],
])("of a CommonJS file, %j has %i breaks", async (use, count) => {
  const [before, rest] = [`${SLUG}module.exports = { pad, slug };\n`, "module.exports = { pad };\n"];
  expect(await importing(before, SLUG + rest, use)).toHaveLength(count);
  expect(await importing(before, rest, use)).toHaveLength(count);
});

test("a function of a TypeScript namespace counts on that namespace", async () => {
  const text = (name: string) => `export namespace util {\n  export function ${name}() {}\n}\n`;
  expect(await importing(text("slug"), text("pad"), 'import { util } from "./text";\nutil.slug();\n')).toHaveLength(1);
});

test.each([
  ["text::slug()", 1],
  ["text.slug()", 0],
])("in Rust %s has %i breaks", async (call, count) => {
  const use = { "src/page.rs": `use crate::text;\nfn f(text: text::Title) {\n    ${call};\n}\n` };
  const base = { "src/text.rs": "pub fn slug() {}\n" };
  expect(await breaksOf(base, { "src/text.rs": "fn slug() {}\n" }, use)).toHaveLength(count);
  expect(await breaksOf(base, { "src/text.rs": "\n" }, use)).toHaveLength(count);
});
