import { join, relative } from "node:path";
import { expect, test } from "vitest";
import { patchPaths } from "../../src/hosts/patch-paths.ts";
import { filesRead } from "../../src/hosts/shell-reads.ts";
import { sandbox } from "../support/fixture.ts";

test.for(["\n", "\r\n"])("a patch names every file that it touches, once (%j)", (eol) => {
  const patch = [
    "*** Begin Patch",
    "*** Add File: docs/새 문서.md",
    "+*** Delete File: only-content.txt",
    "*** Update File: /work/a.txt",
    "*** Move to: b.txt",
    "@@",
    " *** Update File: only-context.txt",
    "*** Delete File: old.txt",
    "*** Add File: old.txt",
    "*** End Patch",
  ];
  expect(patchPaths(patch.join(eol))).toEqual(["docs/새 문서.md", "/work/a.txt", "b.txt", "old.txt"]);
});

test.for([
  ["cat a.ts", ["a.ts"]],
  ["sed -n '1,200p' a.ts", ["a.ts"]],
  ["nl -ba src/b.ts | sed -n 1,40p; /usr/bin/head -n 5 a.ts", ["src/b.ts", "a.ts"]],
  ["cd src && cat b.ts ../a.ts", ["src/b.ts", "a.ts"]],
  ['cat "my file.md"', ["my file.md"]],
  ["cat my\\ file.md", ["my file.md"]],
  ["cat 'app/(shop)/[id].ts'", ["app/(shop)/[id].ts"]],
  ["rg -n 'one|two' src a.ts 2>/dev/null", ["a.ts"]],
  ["cat src/b.ts > a.ts", ["src/b.ts"]],
  ["cat > a.ts <<EOF\ncat src/b.ts\nEOF", []],
  ["echo 'x; cat a.ts'", []],
  ["rm a.ts", []],
  ["cat missing.ts a.ts/below \0", []],
] as const)("%j shows %j", ([line, shown]) => {
  const box = sandbox();
  box.write(box.dir, { "a.ts": "", "src/b.ts": "", "my file.md": "", "app/(shop)/[id].ts": "" });
  expect(filesRead(line, box.dir).map((path) => relative(box.dir, path))).toEqual(shown.map((path) => join(path)));
});
