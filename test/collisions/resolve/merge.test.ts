import { existsSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { numbered } from "../repository.ts";
import { conflicting, project, read, settle } from "./project.ts";
import { resolved, stops } from "./resolved.ts";

test.each([
  ["a", "b"],
  ["b", "a"],
])("merging %s and then %s stages the resolution, which git merge --abort undoes", async (first, second) => {
  const { a, b, box, edit, expectLanded, git, landFirst, main } = await resolved();
  edit(a, 2, "later by auth");
  edit(b, 38, "later by db");
  landFirst(first);
  const head = git(main, "rev-parse", "HEAD");
  expect(box.json(main, "merge", second)).toMatchObject({
    resolved: ["app.txt", "glue/new.txt", "other.txt"],
    conflicts: [],
  });
  expectLanded();
  expect(read(main).match(/later/g)).toHaveLength(2);
  expect(box.json(main, "merge").conflicts).toEqual([]);
  expectLanded();
  git(main, "merge", "--abort");
  expect([git(main, "status", "--porcelain"), git(main, "rev-parse", "HEAD")]).toEqual(["", head]);
});

test("it outlives the sessions, a squash, the deleted branch and git gc, while main moves on", async () => {
  const { a, auth, b, commit, db, edit, expectLanded, git, main, merge, squash } = await resolved();
  for (const checkout of [a, b]) commit(checkout);
  for (const session of [auth, db]) session.leave();
  squash("a");
  edit(main, 25, "on main");
  commit(main);
  git(main, "worktree", "remove", a);
  git(main, "branch", "-D", "a");
  git(main, "reflog", "expire", "--expire=now", "--all");
  git(main, "gc", "-q", "--prune=now");
  expect((await merge("main", b)).conflicts).toEqual([]);
  expectLanded(b);
  expect(read(b)).toContain("on main");
});

test.each([
  ["merge", "b"],
  ["merge", "--squash", "b"],
  ["cherry-pick", "b"],
  ["rebase", "b"],
])("without a branch it takes over where git %s %s has stopped", async (...command) => {
  const { expectLanded, git, landFirst, main, merge } = await resolved();
  landFirst();
  stops(() => git(main, ...command));
  expect((await merge()).conflicts).toEqual([]);
  expectLanded();
});

describe("git's own markers stay, with exit 1,", () => {
  const expectAsGit = ({ box, git, landFirst, main }: ReturnType<typeof project>) => {
    landFirst();
    stops(() => git(main, "merge", "b"));
    const state = () => [read(main), git(main, "ls-files", "--stage")];
    const byGit = state();
    git(main, "merge", "--abort");
    const { status, stdout } = box.khala(main, ["merge", "b"]);
    expect([status, state()]).toEqual([1, byGit]);
    expect(stdout).toContain("Conflict app.txt");
  };

  test("where nothing was recorded", () => expectAsGit(conflicting()));

  test("where a side has rewritten the resolved line", async () => {
    const all = await resolved();
    all.edit(all.b, 10, "by db, again");
    expectAsGit(all);
  });

  test("where the resolver took one side, and that side has changed since", async () => {
    const all = conflicting();
    await all.resolve((folder) => all.box.write(folder, { "app.txt": settle(read(folder), (ours) => ours) }));
    all.edit(all.b, 10, "by db\nand more");
    expectAsGit(all);
  });

  test("where a part of the work that was mended has been undone", async () => {
    const all = conflicting();
    for (const checkout of [all.a, all.b]) all.edit(checkout, 20, checkout);
    await all.resolve((folder) => {
      all.keepBoth(folder);
      all.edit(folder, 5, "mended for line 20", "other.txt");
    });
    all.edit(all.b, 20, "line 20");
    expectAsGit(all);
  });
});

test("once a side has undone its change, the merge is git's, without the repairs", async () => {
  const { b, edit, landFirst, main, merge } = await resolved();
  edit(b, 10, "line 10");
  edit(b, 30, "something else");
  landFirst();
  expect(await merge("b")).toMatchObject({ resolved: [], conflicts: [] });
  expect(read(main, "other.txt")).not.toContain("mended");
});

test("a later edit of a mended line is a conflict of its own", async () => {
  const { a, edit, git, landFirst, main, merge, overlaps } = await resolved();
  edit(a, 5, "edited later", "other.txt");
  expect(await overlaps()).toMatchObject([{ resolved: false }]);
  landFirst();
  expect((await merge("b")).conflicts).toEqual(["other.txt"]);
  expect(read(main, "other.txt")).toMatch(
    /<<<<<<< current work of HEAD and b\nedited later\n[\s\S]*mended\n>>>>>>> earlier resolution by db\n/,
  );
  expect(git(main, "status", "--porcelain")).toContain("UU other.txt");
  git(main, "merge", "--abort");
  expect(git(main, "status", "--porcelain")).toBe("");
});

test("an edit within a side's own new block is carried into the resolution", async () => {
  const { a, b, box, keepBoth, landFirst, main, merge, resolve } = project();
  const append = (checkout: string, text: string) => box.write(checkout, { "app.txt": numbered(40) + text });
  append(a, numbered(5, "auth"));
  append(b, numbered(5, "db"));
  await resolve(keepBoth);
  append(a, numbered(5, "auth").replace("auth 3", "auth three"));
  append(b, numbered(5, "db").replace("db 2\n", ""));
  landFirst();
  expect((await merge("b")).conflicts).toEqual([]);
  expect(read(main)).toBe(`${numbered(40)}db 1\ndb 3\ndb 4\ndb 5\nauth 1\nauth 2\nauth three\nauth 4\nauth 5\n`);
});

test("uncommitted work is never lost", async () => {
  const { box, edit, expectLanded, git, landFirst, main, merge } = await resolved({ "aside.txt": "old\n" });
  landFirst();
  box.write(main, { "aside.txt": "unrelated work\n" });
  for (const file of ["other.txt", "glue/new.txt", "glue", "app.txt"]) {
    box.write(main, { [file]: "my work\n" });
    await expect(merge("b")).rejects.toThrow(/uncommitted work|would be overwritten/);
    expect([read(main, file), existsSync(join(main, ".git/MERGE_HEAD"))]).toEqual(["my work\n", false]);
    rmSync(join(main, "glue"), { recursive: true, force: true });
    git(main, "checkout", "app.txt", "other.txt");
  }
  stops(() => git(main, "merge", "b"));
  edit(main, 1, "by hand");
  expect(await merge()).toMatchObject({ conflicts: ["app.txt"], remarks: [expect.stringContaining("app.txt")] });
  expect(read(main)).toContain("by hand");
  git(main, "merge", "--abort");
  await merge("b");
  expect(read(main, "aside.txt")).toBe("unrelated work\n");
  git(main, "checkout", "aside.txt");
  expectLanded();
});

test("what rerere remembers does not replace the resolution", async () => {
  const { edit, expectLanded, git, landFirst, main, merge } = await resolved();
  landFirst();
  for (const setting of ["enabled", "autoUpdate"]) git(main, "config", `rerere.${setting}`, "true");
  stops(() => git(main, "merge", "b"));
  git(main, "checkout", "--ours", "app.txt");
  edit(main, 10, "remembered");
  git(main, "rerere");
  git(main, "merge", "--abort");
  await merge("b");
  expectLanded();
});

describe("what was mended in a merge without markers", () => {
  async function renumbered() {
    const all = project({ "migrations/0006_carts.sql": "carts\n", "migrations/0007_users.sql": "users\n" });
    all.box.write(all.a, { "migrations/0008_tags.sql": numbered(9, "tags") });
    all.box.write(all.b, { "migrations/0008_invoices.sql": numbered(9, "invoices") });
    all.edit(all.a, 3, "by auth");
    expect(await all.overlaps()).toMatchObject([{ kind: "number", resolved: false }]);
    await all.resolve((folder) =>
      renameSync(join(folder, "migrations/0008_invoices.sql"), join(folder, "migrations/0009_invoices.sql")),
    );
    expect(await all.overlaps()).toMatchObject([{ kind: "number", resolved: true }]);
    return all;
  }

  test("lands when the second side does, with its later edits", async () => {
    const { a, b, commit, edit, git, main, merge } = await renumbered();
    edit(b, 9, "later", "migrations/0008_invoices.sql");
    for (const checkout of [a, b]) commit(checkout);
    expect(await merge("b")).toMatchObject({ resolved: [], operation: "merge" });
    git(main, "commit", "-qm", "First");
    expect((await merge("a")).conflicts).toEqual([]);
    expect(git(main, "ls-files", "*invoices*")).toBe("migrations/0009_invoices.sql");
    expect(read(main, "migrations/0009_invoices.sql")).toContain("later");
  });

  test("is asked about if a side has undone some of its work", async () => {
    const { a, edit, landFirst, merge } = await renumbered();
    edit(a, 3, "line 3");
    landFirst();
    expect((await merge("b")).conflicts).toEqual(["migrations/0008_invoices.sql", "migrations/0009_invoices.sql"]);
  });
});

test("bad input gets a clear error", () => {
  const { box, main } = project();
  expect(box.khala(main, ["merge"])).toMatchObject({ status: 1, stderr: expect.stringContaining("has not stopped") });
  expect(box.khala(main, ["merge", "nowhere"])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("nowhere"),
  });
  expect(box.khala(main, ["merge", "a"])).toMatchObject({ status: 0, stdout: "Already up to date.\n" });
});

test("a repair survives a line that one side removes and the other adds, and is asked about once a side is rewritten", async () => {
  const { a, b, edit, git, landFirst, main, merge, resolve } = project();
  for (const line of [5, 6]) edit(a, line, "renamed");
  edit(b, 30, "by db\nline 5");
  await resolve((folder) => edit(folder, 31, "renamed"));
  landFirst();
  expect(await merge("b")).toMatchObject({ resolved: ["app.txt"], conflicts: [] });
  git(main, "merge", "--abort");
  for (const line of [5, 6]) edit(main, line, "renamed again");
  git(main, "commit", "-qam", "Again");
  expect((await merge("b")).conflicts).toEqual(["app.txt"]);
});

test("a conflict that a copy cannot hold stays open, and is not asked for again", async () => {
  const { a, b, box, keepBoth, resolve } = conflicting();
  for (const checkout of [a, b]) box.write(checkout, { ".env": checkout });
  const { conflicts, text } = await resolve(keepBoth);
  expect(conflicts).toEqual([".env"]);
  expect(text).toMatch(/^Recorded .*\nA copy cannot settle the conflict in \.env, .*$/);
});

test("a list that has become merge=union since does not cost the rest of the resolution", async () => {
  const { a, b, box, commit, edit, keepBoth, landFirst, main, merge, resolve } = conflicting({ "todo.md": "To do\n" });
  box.write(a, { "todo.md": "To do\n- auth\n" });
  box.write(b, { "todo.md": "To do\n- db\n" });
  await resolve((folder) => {
    for (const file of ["app.txt", "todo.md"]) keepBoth(folder, file);
    edit(folder, 5, "mended", "other.txt");
  });
  landFirst();
  box.write(main, { ".gitattributes": "todo.md merge=union\n" });
  commit(main);
  expect(await merge("b")).toMatchObject({ resolved: ["app.txt", "other.txt"], conflicts: [] });
  expect(read(main, "todo.md")).toBe("To do\n- auth\n- db\n");
});
