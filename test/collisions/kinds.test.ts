import { spawnSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { compared } from "./compared.ts";
import { numbered } from "./repository.ts";

test.each(["unstaged", "staged", "committed"])("%s edits conflict, at each side's own lines", async (state) => {
  const { a, b, edit, git, commit, compare } = compared();
  edit(a, 35, "far from b");
  edit(a, 20, "a");
  edit(a, 2, "one\ntwo\nthree");
  edit(b, 20, "b\nand more");
  if (state === "staged") git(a, "add", "-A");
  if (state === "committed") commit(a);
  expect(await compare()).toEqual(["conflict edit app.txt:22-22 app.txt:20-21"]);
});

test("distant and identical edits are clean, and other files are not listed", async () => {
  const { a, b, edit, compare } = compared();
  edit(a, 5, "a", "other.txt");
  edit(b, 7, "b");
  expect(await compare()).toEqual([]);
  edit(a, 5, "a");
  expect(await compare()).toEqual(["clean edit app.txt:5-5 app.txt:7-7"]);
  for (const checkout of [a, b]) edit(checkout, 30, "same");
  expect(await compare()).toEqual(["clean edit app.txt:5-5:30-30 app.txt:7-7:30-30"]);
  edit(b, 7, "line 7");
  edit(b, 6, "b");
  expect(await compare()).toEqual(["conflict edit app.txt:5-5 app.txt:6-6"]);
});

test("a deletion conflicts with an edit, but not with a deletion", async () => {
  const { a, b, edit, compare } = compared();
  rmSync(join(a, "app.txt"));
  edit(b, 5, "b");
  expect(await compare()).toEqual(["conflict delete app.txt app.txt:5-5"]);
  rmSync(join(b, "app.txt"));
  expect(await compare()).toEqual(["clean delete app.txt app.txt"]);
});

test("edits follow a rename", async () => {
  const { a, b, edit, git, compare } = compared();
  git(a, "mv", "app.txt", "moved.txt");
  edit(b, 5, "b");
  expect(await compare()).toEqual(["clean rename moved.txt app.txt:5-5"]);
  edit(a, 5, "a", "moved.txt");
  expect(await compare()).toEqual(["conflict rename moved.txt:5-5 app.txt:5-5"]);
  git(b, "mv", "app.txt", "elsewhere.txt");
  expect(await compare()).toEqual(["conflict rename moved.txt:5-5 elsewhere.txt:5-5"]);
  git(b, "rm", "-f", "elsewhere.txt");
  expect(await compare()).toEqual(["conflict delete moved.txt:5-5 app.txt"]);
});

test("a new file conflicts with the renaming of its folder", async () => {
  const { a, b, box, git, compare } = compared({ "lib/x.txt": numbered(9, "x") });
  git(a, "mv", "lib", "src");
  box.write(b, { "lib/new.txt": "new\n" });
  expect(await compare()).toEqual(["conflict rename src/x.txt lib/new.txt:1-1"]);
});

test("both add one file", async () => {
  const { a, b, box, compare } = compared();
  box.write(a, { "new/x.txt": "a\n", "same.txt": "same\n", thing: "a file\n" });
  box.write(b, { "new/x.txt": "b\nb\n", "same.txt": "same\n", "thing/inside": "a folder\n" });
  expect(await compare()).toEqual([
    "conflict add new/x.txt:1-1 new/x.txt:1-2",
    "clean add same.txt:1-1 same.txt:1-1",
    "conflict type thing:1-1 thing/inside:1-1",
  ]);
});

test("binary files", async () => {
  const { a, b, box, compare } = compared({ "logo.png": "\0base" });
  box.write(a, { "logo.png": "\0a" });
  box.write(b, { "logo.png": "\0b" });
  expect(await compare()).toEqual(["conflict binary logo.png logo.png"]);
});

test("a union merge attribute is honoured", async () => {
  const { a, b, edit, compare } = compared({ ".gitattributes": "app.txt merge=union\n" });
  edit(a, 5, "a");
  edit(b, 5, "b");
  expect(await compare()).toEqual(["clean edit app.txt:5-5 app.txt:5-5"]);
});

test("random edits get the verdict of git merge", async () => {
  const base = Array.from({ length: 14 }, (_, index) => `line ${index % 5}\n`);
  const { a, b, box, git, compare } = compared({ "app.txt": base.join("") });
  const splice = fc.tuple(fc.nat(14), fc.nat(2), fc.array(fc.constantFrom("x\n", "y\n", "line 1\n"), { maxLength: 2 }));
  const text = fc
    .array(splice, { minLength: 1, maxLength: 2 })
    .map((edits) => edits.reduce((lines, [at, cut, add]) => lines.toSpliced(at, cut, ...add), base).join(""));
  const property = fc.asyncProperty(text, text, async (ours, theirs) => {
    box.write(a, { "app.txt": ours });
    box.write(b, { "app.txt": theirs });
    const warned = (await compare()).some((line) => line.startsWith("conflict"));
    for (const checkout of [a, b]) git(checkout, "commit", "-qam", "Work", "--allow-empty");
    expect(warned).toBe(spawnSync("git", ["merge", "b"], { cwd: a, env: box.env }).status !== 0);
    for (const checkout of [a, b]) git(checkout, "reset", "--hard", "main");
  });
  await fc.assert(property, { seed: 5, numRuns: 25 });
});
