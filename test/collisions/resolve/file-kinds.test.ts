import { chmodSync, readFileSync, readlinkSync, renameSync, rmSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { numbered } from "../repository.ts";
import { conflicting, project, read } from "./project.ts";
import { BOTH, stops } from "./resolved.ts";

test("deletions, renames, binary files, links, modes and a folder against a file are resolved", async () => {
  const files = {
    "gone.txt": numbered(9, "gone"),
    "kept.txt": numbered(9, "kept"),
    "logo.png": "\0old",
    "naïve name.sh": "old\n",
  };
  const { a, b, box, db, edit, git, landFirst, main, merge, overlaps } = project(files);
  for (const file of ["gone.txt", "kept.txt"]) {
    rmSync(join(a, file));
    edit(b, 2, "by db", file);
  }
  for (const [checkout, name] of [
    [a, "auth"],
    [b, "db"],
  ]) {
    renameSync(join(checkout, "other.txt"), join(checkout, `${name}.txt`));
    box.write(checkout, { "logo.png": `\0${name}`, "naïve name.sh": name });
    symlinkSync(name, join(checkout, "link"));
  }
  box.write(a, { "thing/inner.txt": "inner\n" });
  box.write(b, { thing: "a file\n" });

  const { folder, conflicts, text } = await db.resolve();
  expect(text).toContain("- gone.txt: db changed or moved it, and auth deleted it.");
  for (const file of ["gone.txt", "auth.txt", "link"]) rmSync(join(folder, file));
  renameSync(
    join(
      folder,
      conflicts.find((path) => path.startsWith("thing~")),
    ),
    join(folder, "thing/file.txt"),
  );
  renameSync(join(folder, "../theirs/logo.png"), join(folder, "logo.png"));
  symlinkSync("both", join(folder, "link"));
  box.write(folder, { "naïve name.sh": Buffer.from("caf\xe9", "latin1") });
  chmodSync(join(folder, "naïve name.sh"), 0o755);
  expect((await db.resolve({ done: true })).conflicts).toEqual([]);
  edit(b, 8, "later", "kept.txt");
  expect((await overlaps()).filter(({ conflict, resolved }) => conflict && !resolved)).toEqual([]);

  landFirst();
  expect((await merge("b")).conflicts).toEqual([]);
  const names = [
    "app.txt",
    "db.txt",
    "kept.txt",
    "link",
    "logo.png",
    "naïve name.sh",
    "thing/file.txt",
    "thing/inner.txt",
  ];
  expect(git(main, "-c", "core.quotePath=false", "ls-files").split("\n")).toEqual(names);
  expect(git(main, "status", "--porcelain")).not.toMatch(/^.\S/m);
  expect([read(main, "logo.png"), readlinkSync(join(main, "link"))]).toEqual(["\0auth", "both"]);
  expect(read(main, "kept.txt")).toMatch(/by db[\s\S]*later/);
  expect(readFileSync(join(main, "naïve name.sh"), "latin1")).toBe("caf\xe9");
  expect(statSync(join(main, "naïve name.sh")).mode & 0o100).toBe(0o100);
});

test("a file that is renamed after its conflict was resolved keeps the resolution", async () => {
  const { a, keepBoth, landFirst, main, merge, resolve } = conflicting();
  await resolve(keepBoth);
  renameSync(join(a, "app.txt"), join(a, "moved.txt"));
  landFirst();
  expect(await merge("b")).toMatchObject({ resolved: ["moved.txt"], conflicts: [] });
  expect(read(main, "moved.txt")).toContain(BOTH);
});

test("the copy and the merge go through the project's filters and line ends", async () => {
  const { a, b, box, git, keepBoth, landFirst, main, merge, resolve } = project({
    ".gitattributes": "*.win eol=crlf filter=rot13\n",
  });
  git(main, "config", "filter.rot13.smudge", "tr a-z n-za-m");
  git(main, "config", "filter.rot13.clean", "tr a-z n-za-m");
  box.write(a, { "x.win": "same\r\nauth\r\n" });
  box.write(b, { "x.win": "same\r\ndb\r\n" });
  await resolve((folder) => keepBoth(folder, "x.win"));
  landFirst();
  stops(() => git(main, "merge", "b"));
  expect((await merge()).conflicts).toEqual([]);
  expect([read(main, "x.win"), git(main, "show", ":x.win")]).toEqual(["same\r\ndb\r\nauth\r\n", "fnzr\nqo\nnhgu"]);
});
