import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { findBreaks } from "../../../src/collisions/breaks/find.ts";
import { Source } from "../../../src/collisions/breaks/source.ts";
import { breaksOf, GAP, treesOf } from "./merging.ts";

test.each([
  ["pkg/_compat.py", "def oldName(x):\n    return 1\n", "pkg/ui.py", "from ._compat import (\n    oldName,\n)\n"],
  ["pkg/a.py", "class A:\n    def oldName(self):\n        pass\n", "b.py", 'print(f"{thing.oldName()}")\n'],
  ["pkg/a.py", "oldName = 3\n", "b.py", "import pkg.a\nprint(pkg.a.oldName)\n"],
  ["src/a.ts", "export const oldName = () => 1;\n", "src/b.tsx", 'import { oldName as x } from "./a.js";\n'],
  ["src/a.ts", "export interface oldName {}\n", "src/x/b.ts", 'import type { oldName } from "@/a";\n'],
  ["src/a.ts", "export class A {\n  async oldName(a: B): C {\n  }\n}\n", "src/b.ts", "await a?.oldName(1);\n"],
  ["lib/a.js", "exports.oldName = function () {};\n", "b.js", 'const a = require("./lib/a");\na.oldName();\n'],
  ["lib/a.js", "exports.oldName = 1;\n", "b.js", 'var oldName = require("./lib/a").oldName;\n'],
  ["a/a.go", "package a\n\nfunc oldName() {}\n", "a/b.go", "package a\n\nfunc b() { oldName() }\n"],
  ["a/a.go", "package a\n\nconst (\n\toldName = 1\n)\n", "b.go", 'import "x.io/m/a"\n\nvar b = a.oldName\n'],
  ["a/a.go", "package a\n\ntype T struct {\n\toldName int\n}\n", "b.go", "func b() { t.oldName = 1 }\n"],
  ["src/a.rs", "pub(crate) fn oldName<'a>(s: &'a str) {}\n", "src/b.rs", "use crate::{a::{oldName, B}, c};\n"],
  ["src/a.rs", "impl A {\n    pub fn oldName() {}\n}\n", "src/b.rs", "fn b() { A::oldName(); }\n"],
  ["A.java", "class A {\n  public static List<B> oldName(int a) {\n  }\n}\n", "B.java", "int b = A.oldName(1);\n"],
  ["A.kt", "fun String.oldName(): Int = 1\n", "B.kt", 'val b = "x".oldName()\n'],
  ["a.c", "static int\noldName(int a)\n{\n}\n", "b.c", "int b(void) { return oldName(1); }\n"],
  ["a.h", "#define oldName 3\n", "b.cpp", "int b[oldName];\n"],
  ["A.cs", "namespace N\n{\n  class A\n  {\n    public int oldName { get; }\n  }\n}\n", "B.cs", "var b = a.oldName;\n"],
  ["a.rb", "module A\n  def self.oldName\n  end\nend\n", "b.rb", 'puts "#{A.oldName}"\n'],
  ["A.php", "<?php\nclass A\n{\n    public function oldName()\n    {\n    }\n}\n", "b.php", "<?php $a->oldName();\n"],
  ["a.sh", "oldName() {\n  true\n}\n", "b.sh", "oldName now\n"],
  ["a.lua", "function M.oldName()\nend\n", "b.lua", 'local a = require("a")\na.oldName()\n'],
  ["a.py", "\ufeffdef oldName():\r\n    pass\r\n", "ü b.py", "from a import oldName\r\n"],
])("a rename in %s meets a new use: %j", async (home, definition, user, use) => {
  const lineIn = (text) => text.split("\n").findIndex((line) => line.includes("oldName")) + 1;
  const renamed = { [home]: definition.replace("oldName", "newName") };
  expect(await breaksOf({ [home]: definition }, renamed, { [user]: use })).toEqual([
    `oldName: renames ${home}:${lineIn(definition)} to newName / uses ${user}:${lineIn(use)}`,
  ]);
});

const OLD = "def term_len(x):\n    return len(x)\n";
const NEW = "def visible_width(x):\n    return len(x)\n";
const USE = "from ._compat import term_len\n";

test.each([
  ["a comment or a string", NEW, '# term_len\nx = "term_len"\n"""\nterm_len(x)\n"""\n'],
  ["a library's function", NEW, "from wcwidth import term_len\nterm_len(1)\n"],
  ["a library's attribute", NEW, "import wcwidth\nwcwidth.term_len(1)\n"],
  ["a function of its own", NEW, "def term_len(x):\n    pass\nterm_len(1)\n"],
  ["a variable", NEW, "def f():\n    term_len = 3\n    return term_len\n"],
  ["a parameter", NEW, "def f(a, term_len):\n    return g(term_len, term_len=1)\n"],
  ["another object's member", NEW, "print(screen.term_len)\n"],
  ["a name that stays as an alias", `${NEW}term_len = visible_width\n`, USE],
  ["a name that is passed on", "from .width import term_len\n", USE],
  ["a name that may be passed on", "from .width import *\n", USE, { "pkg/width.py": OLD }],
  ["a name that is now defined on a condition", "if WIN:\n    def term_len(x):\n        pass\n", USE],
  ["a changed signature", OLD.replace("(x):", "(x, y=1):"), USE],
])("silent for %s", async (_, changed, use, more = {}) => {
  const base = { "pkg/_compat.py": OLD };
  expect(await breaksOf(base, { "pkg/_compat.py": changed, ...more }, { "pkg/ui.py": use })).toEqual([]);
});

test.each([
  ["a.py", "class A:\n    def get(self):\n        pass\n", "b.py", "import a\n{}.get(1)\n"],
  ["a.ts", "export function formatDate() {}\n", "b.ts", 'import { formatDate } from "date-fns";\nformatDate();\n'],
  ["a.ts", "export function formatDate() {}\n", "b.py", "formatDate()\n"],
  ["a.ts", "export function render() {}\n", "b.ts", "render();\n"],
  ["a/a.go", "package a\n\nfunc NewReader() {}\n", "a/b.go", 'import "bufio"\n\nvar r = bufio.NewReader(x)\n'],
  ["A.java", "class A {\n  @Override\n  public void onStart() {\n  }\n}\n", "B.java", "int b = a.onStart();\n"],
])("silent where %s loses %j and a namesake is used", async (home, definition, user, use) => {
  expect(await breaksOf({ [home]: definition }, { [home]: "\n" }, { [user]: use })).toEqual([]);
});

test("a name that moves to another file breaks only imports of the old one", async () => {
  const [base, moved] = [{ "pkg/_compat.py": `x = 1\n${OLD}` }, { "pkg/_compat.py": "x = 1\n", "pkg/width.py": OLD }];
  expect(await breaksOf(base, { "pkg/ui.py": USE }, moved)).toEqual([
    "term_len: uses pkg/ui.py:1 / removes pkg/_compat.py:1",
  ]);
  const go = "package a\n\nfunc termLen() {}\n";
  const use = { "c.go": "package a\n\nvar c = termLen()\n" };
  expect(await breaksOf({ "a.go": go }, { "a.go": "package a\n", "b.go": go }, use)).toEqual([]);
});

test.each([
  [2, 1],
  [5, 0],
])("a file of %i MB has %i breaks, as only the very largest are taken for generated", async (megabytes, count) => {
  const filler = `#${"-".repeat(998)}\n`.repeat(megabytes * 1000);
  expect(
    await breaksOf({ "pkg/_compat.py": OLD + filler }, { "pkg/_compat.py": NEW + filler }, { "pkg/ui.py": USE }),
  ).toHaveLength(count);
});

test.each([
  ["a.rs", "struct OldName;\nimpl Clone for OldName {}\n", "fn f() { OldName::new(); }\n"],
  ["a.js", "let OldName = false;\nfunction set() {\n  OldName = true;\n}\n", "function f() {\n  g(OldName);\n}\n"],
  ["a.go", "package a\n\ntype OldName struct{}\n", "var b = OldName{}\n"],
  ["A.java", "class A {\n  static class OldName {\n  }\n", "  OldName b = f();\n"],
])("%s uses a name that it renames, and a namesake elsewhere hides nothing", async (path, old, use) => {
  const namesake = { [`other/${path}`]: old };
  const renamed = { [path]: old.replaceAll("OldName", "NewName") + GAP };
  const found = await breaksOf({ ...namesake, [path]: old + GAP }, renamed, { [path]: old + GAP + use });
  expect(found).toEqual([expect.stringMatching(/^OldName: renames .* to NewName \/ uses/)]);
});

test("a variant or a parameter does not stand in for a name that is gone", async () => {
  const [old, variant] = ["pub struct Stdout;\n", "pub enum Stream {\n    Stdout(u8),\n}\n"];
  const use = { "src/b.rs": "use crate::a::Stdout;\n" };
  expect(await breaksOf({ "src/a.rs": old }, { "src/a.rs": variant }, use)).toHaveLength(1);
  const module = (name) => `export const ${name} = (\n  handler: Handler\n) =>\n  handler\n`;
  const [base, renamed] = [{ "a.ts": module("handler") }, { "a.ts": module("createHandler") }];
  const user = { "b.ts": 'import { handler } from "./a";\n' };
  expect(await breaksOf(base, renamed, user)).toHaveLength(1);
  const withAlias = { "a.ts": `${renamed["a.ts"]}export { createHandler as handler };\n` };
  expect(await breaksOf(base, withAlias, user)).toEqual([]);
});

test("an everyday method counts on an object whose calls the renaming side rewrote", async () => {
  const files = (name) => ({
    "a.py": `class A:\n    def ${name}(self):\n        pass\n`,
    "b.py": `response.${name}()\n`,
  });
  const [base, renamed, use] = [files("next"), files("anext"), { "c.py": "rows.next()\nresponse.next()\n" }];
  expect(await breaksOf(base, renamed, use)).toEqual(["next: renames a.py:2 to anext / uses c.py:2"]);
  expect(await breaksOf(base, renamed, use, { ...renamed, ...use })).toHaveLength(1);
  expect(await breaksOf(base, renamed, use, { ...renamed, "c.py": "rows.next()\nresponse.anext()\n" })).toEqual([]);
  expect(await breaksOf(base, { ...renamed, "a.py": `${renamed["a.py"]}    next = anext\n` }, use)).toEqual([]);
});

test("an index file, and uses that the renaming side has yet to change, hide nothing", async () => {
  const base = {
    "a.ts": "export function oldName() {}\n",
    "index.ts": 'export * from "./a";\n',
    "c.ts": "oldName();\n",
  };
  const use = { "x/b.ts": 'import { oldName } from "..";\n' };
  expect(await breaksOf(base, { "a.ts": "export function newName() {}\n" }, use)).toHaveLength(1);
});

test.each([
  ["a.py", "import os\n", "", "os.getcwd()\n", "os: removes a.py:1 / uses a.py:6"],
  ["a.ts", 'import { a, b } from "x";\n', 'import { a } from "x";\n', "b();\n", "b: removes a.ts:1 / uses a.ts:6"],
  ["a.go", 'import (\n\t"fmt"\n)\n', "", "var a = fmt.Sprint()\n", "fmt: removes a.go:1 / uses a.go:8"],
  ["a.py", "def f():\n    n = 1\n", "def f():\n    m = 1\n", "    g(n)\n", "n: renames a.py:2 to m / uses a.py:7"],
])("%s loses an import or variable that the other side uses there: %j", async (path, old, changed, use, expected) => {
  const found = await breaksOf({ [path]: old + GAP }, { [path]: changed + GAP }, { [path]: old + GAP + use });
  expect(found).toEqual([expected]);
});

test("a merged tree clears a break only if it is mended there", async () => {
  const sides = [{ "pkg/_compat.py": OLD }, { "pkg/_compat.py": NEW }, { "pkg/ui.py": USE }] as const;
  const merged = { ...sides[1], ...sides[2] };
  expect(await breaksOf(...sides, merged)).toHaveLength(1);
  for (const mend of [
    { "pkg/ui.py": USE.replace("term_len", "visible_width") },
    { "pkg/ui.py": "from ._compat import visible_width as term_len\nterm_len(1)\n" },
    { "pkg/ui.py": null },
    { "pkg/_compat.py": `${NEW}term_len = visible_width\n` },
  ]) {
    expect(await breaksOf(...sides, { ...merged, ...mend })).toEqual([]);
  }
});

test("git is started for each side, and for no pair whose diffs have nothing in common", async () => {
  const { scratch, sides } = await treesOf(
    { "a.py": OLD },
    { "a.py": NEW },
    { "b.py": "b = 1\n" },
    { "c.py": "c()\n" },
  );
  await findBreaks(scratch, sides[0], sides[1]);
  await findBreaks(scratch, sides[1], sides[2]);
  const git = vi.spyOn(scratch, "git");
  expect(await findBreaks(scratch, sides[0], sides[2])).toEqual([]);
  expect(git).not.toHaveBeenCalled();
});

test("any text can be read, and keeps its lines", () => {
  const pieces = fc.constantFrom(..."\"'`\\/*#{}()<>$\n\t ;=", "def a", "import ", "use ", "<<EOF", '"""', "é");
  const languages = fc.constantFrom("js", "python", "go", "rust", "jvm", "c", "ruby", "php", "lua", "shell");
  const property = fc.property(fc.string({ unit: pieces, maxLength: 60 }), languages, (text, language) => {
    const { lines, definitions, imports } = new Source("a", language, text);
    expect(lines.map(({ length }) => length)).toEqual(text.split("\n").map(({ length }) => length));
    for (const line of [...definitions.map(({ line }) => line), ...imports.map(({ last }) => last)]) {
      expect(line).toBeLessThanOrEqual(lines.length);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});
