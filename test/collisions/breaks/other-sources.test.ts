import { expect, test } from "vitest";
import { breaksOf, type Files, GAP } from "./merging.ts";

const SLUG = "export function slug() {}\n";
const PAD = "export function pad() {}\n";
const star = (module: string) => `export * from "${module}";\n`;
const importing = (module: string) => `import { slug } from "${module}";\n`;

const INDEX = star("./text") + GAP;
const BASE = { "lib/index.ts": INDEX, "lib/text.ts": SLUG + PAD };
const HIDDEN = { "lib/text.ts": `function slug() {}\n${PAD}` };
const USE = { "page.ts": importing("./lib") };
const index = (more: string): Files => ({ "lib/index.ts": INDEX + more });

test.each([
  ["passes on another file that has it", { ...index(star("./more")), "lib/more.ts": SLUG }, 0],
  ["passes it on in two steps", { ...index(star("./a")), "lib/a/index.ts": star("../b.js"), "lib/b.ts": SLUG }, 0],
  ["passes on a library", index(star("slugs")), 0],
  ["passes on exports made at run time", { ...index(star("./more")), "lib/more.js": "module.exports = f();\n" }, 0],
  ["exports its own", index(SLUG), 0],
  ["exports other names", { ...index(`export const a = 1;\n${star("./more")}`), "lib/more.ts": "let slug;\n" }, 1],
  ["is passed on in a circle", { ...index(star("./more")), "lib/more.ts": star(".") }, 1],
])("an index file that %s, from the start or on either side", async (_, files, count) => {
  expect(await breaksOf({ ...BASE, ...files }, HIDDEN, USE)).toHaveLength(count);
  expect(await breaksOf(BASE, { ...HIDDEN, ...files }, USE)).toHaveLength(count);
  expect(await breaksOf(BASE, HIDDEN, { ...USE, ...files })).toHaveLength(count);
  expect(await breaksOf(BASE, HIDDEN, USE, { ...HIDDEN, ...USE, ...files })).toHaveLength(count);
});

test("a removed function may come from a library that the index file passes on", async () => {
  const removed = { "lib/text.ts": PAD };
  expect(await breaksOf(BASE, removed, USE)).toHaveLength(1);
  expect(await breaksOf(BASE, { ...removed, ...index(star("slugs")) }, USE)).toEqual([]);
});

test("an import of the file itself breaks whatever the index file has", async () => {
  expect(await breaksOf({ ...BASE, ...index(SLUG) }, HIDDEN, { "page.ts": importing("./lib/text") })).toHaveLength(1);
});

test.each([
  ["@/a", "src/a.ts", "apps/web/src/a.ts", "apps/web/src/page.ts"],
  ["./a", "a.cjs", "a.js", "page.js"],
  ["./a", "a/index.ts", "a.ts", "page.ts"],
])("%s leads to %s and to %s, and breaks only if neither has the name", async (module, home, other, user) => {
  const use = { [user]: importing(module) };
  for (const after of [PAD, `function slug() {}\n${PAD}`]) {
    const base = { [home]: SLUG + PAD, [other]: SLUG + PAD };
    expect(await breaksOf(base, { [home]: after }, use)).toEqual([]);
    expect(await breaksOf({ ...base, [other]: PAD }, { [home]: after }, use)).toHaveLength(1);
    expect(await breaksOf(base, { [home]: after, [other]: after }, use)).toHaveLength(1);
  }
});

test.each([
  ["a name that is passed on", "a/index.ts", "a.ts", 'export { slug } from "x";\n', "b.ts", importing("./a")],
  ["a default export", "a.mjs", "a.js", "export default 1;\n", "b.js", 'import a from "./a";\n'],
  ["a Python function", "a.py", "a/__init__.py", "def slug():\n    pass\n", "b.py", "from a import slug\n"],
])("%s may be in the other file that the import leads to", async (_, home, other, text, user, use) => {
  expect(await breaksOf({ [home]: text, [other]: text }, { [home]: "\n" }, { [user]: use })).toEqual([]);
  expect(await breaksOf({ [home]: text, [other]: "\n" }, { [home]: "\n" }, { [user]: use })).toHaveLength(1);
});

test("a declaration file does not stand in for the code beside it", async () => {
  const base = { "a.js": SLUG + PAD, "a.d.ts": "export function slug(): void;\n" };
  expect(await breaksOf(base, { "a.js": PAD }, { "b.js": importing("./a") })).toHaveLength(1);
});
