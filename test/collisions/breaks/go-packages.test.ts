import { expect, test } from "vitest";
import { breaksOf } from "./merging.ts";

const file = (code: string, name = "text") => `package ${name}\n\n${code}\n`;
const BASE = { "text/a.go": file("func one() {}") };
const SLUG = file("func slug() {}");
const tagged = (condition: string) => `//go:build ${condition}\n\n${SLUG}`;

test.each([
  ["slug", "func slug() {}", "func slug(title string) string {\n\treturn title\n}", 3],
  ["Slug", "func (t *Title) Slug() {}", "func (Title) Slug() {}", 3],
  ["Slug", "type Slug struct {\n\tName string\n}", "type Slug struct {\n\tName string\n\tSize int\n}", 3],
  ["slug", "func slug[T any]() {}", "var slug = 1", 3],
  ["maxLength", "const maxLength = 1", "const (\n\tmaxLength = 2\n)", 4],
  ["logger", "var logger = 1", "var (\n\tlogger = 2\n)", 4],
  ["timeout", "const timeout = 1", "const (\n\ttimeout time.Duration = 2\n)", 4],
])("both define %s, in two files of a package: %#", async (name, first, second, line) => {
  const ours = { "text/a.go": file(`${first}\n\nfunc one() {}`) };
  expect(await breaksOf(BASE, ours, { "text/b.go": file(second) })).toEqual([
    `${name}: defines text/a.go:3 / defines text/b.go:${line}`,
  ]);
});

test.each([
  ["tests", "b_test.go", SLUG, "c_test.go", SLUG],
  ["one platform", "b_linux.go", SLUG, "c_linux.go", SLUG],
  ["one condition", "b.go", tagged("unix"), "c.go", tagged("unix")],
])("two new files for %s are built together", async (_, ours, first, theirs, second) => {
  expect(await breaksOf(BASE, { [ours]: first }, { [theirs]: second })).toHaveLength(1);
});

test.each([
  ["two folders", "x/b.go", SLUG, "y/c.go", SLUG],
  ["a package and its outside tests", "b.go", SLUG, "b_test.go", file("func slug() {}", "text_test")],
  ["two platforms", "b_linux.go", SLUG, "b_windows.go", SLUG],
  ["two processors", "b_linux_amd64_test.go", SLUG, "b_linux_arm64_test.go", SLUG],
  ["two conditions", "b.go", tagged("unix"), "c.go", tagged("!unix")],
  ["scripts", "b.go", tagged("ignore"), "c.go", tagged("ignore")],
  ["a file that Go passes over", "b.go", SLUG, "_c.go", SLUG],
  ["init", "b.go", file("func init() {}\nvar _ = 1"), "c.go", file("func init() {}\nvar _ = 2")],
  ["two receivers", "b.go", file("func (a A) Slug() {}"), "c.go", file("func (b B) Slug() {}")],
  ["a method and a function", "b.go", file("func (a A) Slug() {}"), "c.go", file("func Slug() {}")],
  ["fields", "b.go", file("type A struct {\n\tSlug int\n}"), "c.go", file("type B struct {\n\tSlug int\n}")],
  ["variables", "b.go", file("func b() {\n\tmySlug = 1\n}"), "c.go", file("func c() {\n\tmySlug = 1\n}")],
  ["assignments", "b.go", file("var slug = 1"), "c.go", file("func c() {\nLoop:\n\tslug = 2\n}")],
  ["a function's group", "b.go", file("var slug = 1"), "c.go", file("func c() {\n\tvar (\n\tslug = 2\n\t)\n}")],
  ["a string", "b.go", SLUG, "c.go", file("var c = `\nfunc slug() {}\n`")],
  ["one file that both add", "b.go", SLUG, "b.go", SLUG],
])("silent for %s", async (_, ours, first, theirs, second) => {
  expect(await breaksOf(BASE, { [ours]: first }, { [theirs]: second })).toEqual([]);
});

test("a function that one side moves and the other changes is git's own conflict", async () => {
  const moved = { "a.go": file("func one() {}"), "b.go": SLUG };
  const edited = { "a.go": file("func one() {}\n\nfunc slug(a int) {}") };
  expect(await breaksOf({ "a.go": file("func one() {}\n\nfunc slug() {}") }, moved, edited)).toEqual([]);
});

test("a merged tree clears it once one definition is left", async () => {
  const [ours, theirs] = [{ "text/b.go": SLUG }, { "text/c.go": SLUG }];
  expect(await breaksOf(BASE, ours, theirs, { ...ours, ...theirs })).toHaveLength(1);
  expect(await breaksOf(BASE, ours, theirs, { ...ours, "text/c.go": file("") })).toEqual([]);
});

test("two files that each have a main are scripts, but a program and its helpers are built together", async () => {
  const program = file("func slug() {}\n\nfunc main() {}", "main");
  expect(await breaksOf(BASE, { "b.go": program }, { "c.go": program })).toEqual([]);
  expect(await breaksOf(BASE, { "b.go": program }, { "c.go": file("func slug() {}", "main") })).toEqual([
    "slug: defines b.go:3 / defines c.go:3",
  ]);
});
