import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { requireProgram } from "../support/fixture.ts";
import { bytesIn } from "./bytes.ts";
import { compared } from "./compared.ts";
import { joinedByCommand } from "./sessions.ts";

test("git LFS keeps no copy for a check", async (context) => {
  requireProgram(context, "git-lfs");
  const { a, b, box, main, home, git, commit, compare, keepScans } = compared();
  git(main, "lfs", "install", "--local");
  git(main, "lfs", "track", "*.psd");
  box.write(main, { "art.psd": randomBytes(1 << 20) });
  commit(main);
  for (const checkout of [a, b]) git(checkout, "merge", "main");
  keepScans();
  const before = bytesIn(join(main, ".git/lfs"));
  for (const checkout of [a, b]) box.write(checkout, { "art.psd": randomBytes(1 << 20) });
  expect(await compare()).toEqual([expect.stringMatching(/^conflict \w+ art.psd/)]);
  // The second version is also looked at for lost work, and a join lists the changed files.
  box.write(a, { "art.psd": randomBytes(1 << 20) });
  await compare();
  box.json(b, "join", "db");
  expect(bytesIn(join(main, ".git/lfs"))).toBe(before);
  expect(bytesIn(home) + bytesIn(box.env.TMPDIR)).toBeLessThan(1 << 19);
});

test("a merged copy can be made beside an uncommitted LFS file", (context) => {
  requireProgram(context, "git-lfs");
  const { a, b, box, main, git, edit, commit } = joinedByCommand();
  git(main, "lfs", "install", "--local");
  git(main, "lfs", "track", "*.psd");
  box.write(main, { "old.psd": "committed" });
  commit(main);
  for (const checkout of [a, b]) {
    git(checkout, "merge", "main");
    edit(checkout, 20, checkout);
  }
  box.write(b, { "new.psd": "uncommitted" });
  const { folder, conflicts } = box.json(a, "resolve");
  expect([conflicts, readFileSync(join(folder, "old.psd"), "utf8")]).toEqual([["app.txt"], "committed"]);
  box.write(folder, { "app.txt": "settled\n" });
  expect(box.json(a, "resolve", "--done").recorded).toEqual(["app.txt"]);
});
