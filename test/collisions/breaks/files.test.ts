import { expect, test } from "vitest";
import { breaksOf } from "./merging.ts";

const BODY = "one\ntwo\nthree\n";
const JAVA = (name) => `package com.acme.${name};\n\npublic class Slug {\n${"  int field;\n".repeat(9)}}\n`;

test.each([
  ["src/date-utils.ts", "src/lib/dates.ts", "src/ui/b.ts", 'import { a } from "../date-utils";\n'],
  ["src/a/index.ts", "src/c/index.ts", "src/b.ts", 'const a = await import("@/a");\n'],
  ["src/a.css", "src/styles/a.css", "src/b.jsx", 'import "./a.css";\n'],
  ["src/pkg/util.py", "src/pkg/text.py", "tests/b.py", "from pkg import util\n"],
  ["pkg/util.py", "pkg/text.py", "pkg/x/b.py", "from ..util import a\n"],
  ["src/util.rs", "src/text.rs", "src/b.rs", "use crate::util::a;\n"],
  ["include/x/util.h", "include/x/text.h", "b.c", "#include <x/util.h>\n"],
  ["lib/x/util.rb", "lib/x/text.rb", "b.rb", 'require "x/util"\n'],
  ["scripts/build.sh", "tools/build.sh", ".github/workflows/ci.yml", "- run: ./scripts/build.sh\n"],
])("%s moves to %s while %s starts to use it", async (from, to, user, use) => {
  expect(await breaksOf({ [from]: BODY }, { [from]: null, [to]: BODY }, { [user]: use })).toEqual([
    `${from}: moves ${to} to ${to} / uses ${user}:1`,
  ]);
});

test.each([
  ["src/a.js", "src/a.ts", "src/b.ts", 'import "./a";\n'],
  ["src/a.ts", "src/a/index.ts", "src/b.ts", 'import "./a";\n'],
  ["src/a.ts", "src/c.ts", "src/x/b.ts", 'import "./a";\n'],
  ["src/path.ts", "src/c.ts", "src/b.ts", 'import "path";\n'],
  ["src/a.ts", "src/c.ts", "src/b.ts", '// import "./a";\nconst text = `import "./a"`;\n'],
  ["pkg/json.py", "pkg/c.py", "pkg/b.py", "import json\n"],
  ["pkg/a.py", "src/pkg/a.py", "tests/b.py", "import pkg.a\n"],
  ["scripts/a.sh", "tools/a.sh", "README.md", "Run scripts/a.sh\n"],
])("silent where %s moves to %s and %s has %j", async (from, to, user, use) => {
  expect(await breaksOf({ [from]: BODY }, { [from]: null, [to]: BODY }, { [user]: use })).toEqual([]);
});

test("a Java class moves only if its package changes", async () => {
  const [from, use] = ["src/com/acme/a/Slug.java", { "B.java": "import com.acme.a.Slug;\n" }];
  const move = (to, name) => breaksOf({ [from]: JAVA("a") }, { [from]: null, [to]: JAVA(name) }, use);
  expect(await move("src/com/acme/b/Slug.java", "b")).toHaveLength(1);
  expect(await move("core/src/com/acme/a/Slug.java", "a")).toEqual([]);
});

test("a Go package is its folder, and not a library's of that name", async () => {
  const base = { "go.mod": "module x.io/m\n", "errors/a.go": BODY };
  const move = (to, module) => breaksOf(base, { "errors/a.go": null, [to]: BODY }, { "b.go": `import "${module}"\n` });
  expect(await move("faults/a.go", "x.io/m/errors")).toEqual(["errors: moves faults/a.go to faults / uses b.go:1"]);
  expect(await move("errors/b.go", "x.io/m/errors")).toEqual([]);
  expect(await move("faults/a.go", "github.com/pkg/errors")).toEqual([]);
});

test("a deleted file is reported once, until a merged tree does without it", async () => {
  const use = { "b.ts": 'import { toSlug } from "./a";\n' };
  const sides = [{ "a.ts": "export function toSlug() {}\n" }, { "a.ts": null }, use] as const;
  expect(await breaksOf(...sides, { "a.ts": null, ...use })).toEqual(["a.ts: deletes a.ts / uses b.ts:1"]);
  expect(await breaksOf(...sides, { "a.ts": null, "b.ts": 'import { toSlug } from "slugs";\n' })).toEqual([]);
  expect(await breaksOf(...sides, use)).toEqual([]);
});

const numbers = (folder, old, ours, theirs, merged?) => {
  const files = (names) => Object.fromEntries(names.split(" ").map((name) => [`${folder}/${name}`, name]));
  return breaksOf(files(old), files(ours), files(theirs), merged && files(merged));
};

test.each([
  ["migrations", "0007_users.sql", "0008_tags.sql", "0008_invoices.sql", "0008"],
  ["app/migrations", "__init__.py", "0001_tags.py", "0001_invoices.py", "0001"],
  ["db", "V1_1__users.sql", "V1_2__tags.sql", "V1_2__invoices.sql", "V1_2"],
  ["schema", "07_a.up.sql 07_a.down.sql", "08_b.up.sql 08_b.down.sql", "08_c.up.sql 08_c.down.sql", "08"],
  ["migrations", "7_users/up.sql", "8_tags/up.sql", "008_invoices/up.sql", "8"],
  ["docs/records", "ADR-001-a.md", "ADR-002-b.md", "ADR-002-c.md", "ADR-002"],
  ["sql", "0001_a.sql", "0008_b.sql", "0008_c.sql", "0008"],
  ["chapters", "1-a.md 2-b.md", "3-c.md", "3-d.md", "3"],
  ["db/migrate", "20240101000000_a.rb", "20240102000000_b.rb", "20240102000000_c.rb", "20240102000000"],
])("in %s after %s, %s and %s take one number", async (folder, old, ours, theirs, number) => {
  expect(await numbers(folder, old, ours, theirs)).toEqual([expect.stringMatching(`^${number}: takes ${folder}/`)]);
});

test.each([
  ["migrations", "0007_a.sql", "0008_b.sql", "0009_c.sql"],
  ["migrations", "0007_a.sql", "0008_b.up.sql", "0008_b.down.sql"],
  ["migrations", "0007_a.sql", "0008_b.sql", "0008_b.sql"],
  ["migrations", "0007_a/up.sql", "0007_a/down.sql", "0007_a/notes.md"],
  ["migrations", "2024_01_01_000000_a.php", "2024_01_02_100000_b.php", "2024_01_02_110000_c.php"],
  ["migrations", "20240101_a.sql", "20240102_b.sql", "20240102_c.sql"],
  ["docs/migration", "v1-guide.md", "v2-guide.md", "v2-faq.md"],
  ["_posts", "2024-01-01-a.md", "2024-01-02-b.md", "2024-01-02-c.md"],
  ["conf.d", "10-a.conf 20-b.conf", "30-c.conf", "30-d.conf"],
  ["changes", "1233.bugfix.rst", "1234.bugfix.rst", "1234.feature.rst"],
  ["lessons", "01-a.md 01-b.md", "02-c.md", "02-d.md"],
  ["pages", "403-denied.html", "404-en.html", "404-de.html"],
])("in %s after %s, %s and %s do not clash", async (folder, old, ours, theirs) => {
  expect(await numbers(folder, old, ours, theirs)).toEqual([]);
});

test("a merged tree clears a number that was changed there", async () => {
  const sides = ["migrations", "0007_a.sql", "0008_b.sql", "0008_c.sql"] as const;
  expect(await numbers(...sides, "0008_b.sql 0008_c.sql")).toHaveLength(1);
  expect(await numbers(...sides, "0008_b.sql 0009_c.sql")).toEqual([]);
});
