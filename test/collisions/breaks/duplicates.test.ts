import { expect, test } from "vitest";
import { breaksOf, GAP } from "./merging.ts";

/** One side adds `first` at the first `@@` of the frame, and the other `second` at the second. */
function adding(path, frame, first, second, merged?) {
  const file = (a, b) => ({ [path]: frame.replace("@@", a).replace("@@", b) });
  return breaksOf(file("", ""), file(first, ""), file("", second), merged && file(...merged));
}

const TOP = `@@\none()${GAP}two()\n@@\n`;
const CLASS = `class A {\n@@\n  int one;${GAP}  int two;\n@@\n}\n`;
const PYTHON = `class A:\n@@\n    one = 1${GAP}    two = 2\n@@\n`;

test.each([
  ["a.ts", TOP, "export function slug(a: string) {}", "export function slug(b) {\n}"],
  ["a.ts", TOP, "export function slug(\n  a: string,\n) {}", "export const slug = () => 1;"],
  ["a.ts", TOP, "export type slug = string;", "type slug = number;"],
  ["a.js", CLASS, "  slug() {\n  }", "  async slug(a) {\n  }"],
  ["a.py", TOP, "def slug():\n    pass", "def slug():\n    pass"],
  ["a.py", PYTHON, "    def slug(self): pass", "    def slug(self, a): pass"],
  ["a.go", TOP, "func (a *A) slug() {}", "func (b A) slug() {}"],
  ["a.rs", TOP, "pub fn slug() {}", "fn slug(a: u8) {}"],
  ["A.java", CLASS, "  String slug(String a) {}", "  static String slug(String title) {}"],
  ["a.c", TOP, "int slug(int a) {\n}", "static int slug(char *a)\n{\n}"],
  ["a.rb", TOP, "def slug\nend", "def slug(a)\nend"],
  ["a.php", TOP, "function slug() {}", "function slug($a) {}"],
])("both define slug in %s: %#", async (path, frame, first, second) => {
  expect(await adding(path, frame, first, second)).toEqual([
    expect.stringMatching(`^slug: defines ${path}:[12] / defines ${path}:[78]$`),
  ]);
});

test.each([
  ["overloads", "A.java", CLASS, "  String slug(String a) {}", "  String slug(int a) {}"],
  ["overloads", "a.cpp", TOP, "int slug(int a) {}", "int slug(char *a) {}"],
  ["two classes", "a.py", TOP, "class A:\n    def slug(self): pass", "class B:\n    def slug(self): pass"],
  ["two receivers", "a.go", TOP, "func (a A) slug() {}", "func (b B) slug() {}"],
  ["two traits", "a.rs", TOP, "impl A for X {\n    fn fmt() {}\n}", "impl B for X {\n    fn fmt() {}\n}"],
  ["variables", "a.ts", TOP, "test(() => {\n  const slug = 1;\n});", "test(() => {\n  const slug = 2;\n});"],
  ["a script's variable", "a.py", TOP, "slug = 1", "slug = 2"],
  ["accessors", "a.js", CLASS, "  get slug() {\n  }", "  set slug(a) {\n  }"],
  ["a type and a value", "a.ts", TOP, "type Slug = string;", "const Slug = 1;"],
  ["Go's init", "a.go", TOP, "func init() {}", "func init() {}"],
  ["platforms", "a.rs", TOP, "#[cfg(unix)]\nfn slug() {}", "#[cfg(windows)]\nfn slug() {}"],
  ["platforms", "a.c", TOP, "#if A\nint slug() {}\n#endif", "#if B\nint slug() {}\n#endif"],
  ["a prototype", "a.c", TOP, "int slug(void);", "int slug(void) {}"],
  ["a comment", "a.ts", TOP, "/*\nfunction slug() {}\n*/", "function slug() {}"],
])("silent for %s in %s", async (_, path, frame, first, second) => {
  expect(await adding(path, frame, first, second)).toEqual([]);
});

test("in one place, two definitions are the same change or git's own conflict", async () => {
  const at = (text) => ({ "a.ts": `one()\n${text}two()\n` });
  expect(await breaksOf(at(""), at("function slug() {}\n"), at("function slug() {}\n"))).toEqual([]);
  expect(await breaksOf(at(""), at("function slug(a) {}\n"), at("function slug(b) {}\n"))).toEqual([]);
});

test("a merged tree clears it once one definition is left", async () => {
  const both = ["function slug(a) {}", "function slug(b) {}"] as const;
  expect(await adding("a.ts", TOP, ...both, both)).toHaveLength(1);
  expect(await adding("a.ts", TOP, ...both, [both[0], ""])).toEqual([]);
});

const GO_IMPORTS = `import (\n@@\n\t"one"${GAP}\t"two"\n@@\n)\n`;

test.each([
  ["a.ts", TOP, 'import { slug } from "./text";', 'import { slug } from "./text";'],
  ["a.tsx", TOP, 'import { slug, trim } from "./text";', 'import {\n  pad,\n  slug,\n} from "./text";'],
  ["a.js", TOP, 'import slug from "slug";', 'import slug from "slug";'],
  ["a.rs", TOP, "use crate::text::slug;", "use crate::text::{pad, slug};"],
  ["a.go", GO_IMPORTS, '\t"example.com/slug"', '\t"example.com/slug"'],
  ["a.php", TOP, "use App\\Text\\slug;", "use App\\Text\\slug;"],
])("both import slug in %s: %#", async (path, frame, first, second) => {
  expect(await adding(path, frame, first, second)).toEqual([expect.stringMatching(/^slug: defines /)]);
  expect(await adding(path, frame, first, second, [first, ""])).toEqual([]);
});

test.each([
  ["a.py", "from text import slug", "from text import slug"],
  ["a.ts", 'import { slug } from "./text";', 'export { slug } from "./text";'],
  ["a.ts", 'import { slug } from "./text";', 'import { slug as other } from "./text";'],
  ["a.rs", "use crate::text::slug;", "mod tests {\n    use crate::text::slug;\n}"],
  ["a.rs", "#[cfg(unix)]\nuse crate::slug;", "#[cfg(windows)]\nuse crate::slug;"],
  ["a.go", 'func a() string {\n\treturn "a/b"\n}', 'func b() string {\n\treturn "a/b"\n}'],
  ["a.rs", "use std::io::Write as _;", "use std::io::Write as _;"],
])("two imports that can stand together in %s: %#", async (path, first, second) => {
  expect(await adding(path, TOP, first, second)).toEqual([]);
});

test("the same import in the same place is one", async () => {
  const file = (start) => ({ "a.ts": `${start}one()${GAP}two()\n` });
  const added = file('import { slug } from "./text";\n');
  expect(await breaksOf(file(""), added, { "a.ts": `${added["a.ts"]}slug()\n` })).toEqual([]);
});
