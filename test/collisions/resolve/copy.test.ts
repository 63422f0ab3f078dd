import { existsSync, readdirSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { numbered } from "../repository.ts";
import { conflicting, project, read } from "./project.ts";

afterEach(() => {
  vi.unstubAllEnvs();
  vi.useRealTimers();
});

test("the copy holds both sides' work with markers, and no checkout, index or ref changes", async () => {
  const { a, b, box, db, git, keepBoth, overlaps } = conflicting();
  box.write(a, { "new.txt": "auth's new file\n" });
  git(b, "add", "app.txt");
  const state = () => [a, b].map((each) => [git(each, "status", "--porcelain=v2"), git(each, "show-ref"), read(each)]);
  const before = state();

  const { folder, conflicts, text } = await db.resolve();
  expect([folder, conflicts]).toEqual([join(b, ".khala-resolve/merged"), ["app.txt"]]);
  expect(read(folder)).toContain("line 9\n<<<<<<< db\nby db\n||||||| base\nline 10\n=======\nby auth\n>>>>>>> auth\n");
  expect(read(folder, "new.txt")).toBe("auth's new file\n");
  expect(text).toContain("app.txt, from line 10:\n> <<<<<<< db\n> by db\n");
  expect(text).toContain("`khala resolve --done --as db`");
  expect(text).toContain("editable install");

  await expect(db.resolve({ done: true })).rejects.toThrow(/markers remain .* app\.txt:10/);
  keepBoth(folder);
  expect(git(folder, "status", "--porcelain")).toBe("M app.txt");
  git(folder, "commit", "-qam", "An agent's habit");
  expect(await db.resolve({ done: true })).toMatchObject({ recorded: ["app.txt"], conflicts: [] });
  expect(existsSync(join(b, ".khala-resolve"))).toBe(false);
  expect(state()).toEqual(before);
  expect(await overlaps()).toMatchObject([{ path: "app.txt", conflict: true, resolved: true, resolver: null }]);
});

test("a copy with edits is kept until it is recorded or aborted, and one without is laid out afresh", async () => {
  const { a, b, box, db, edit, git, overlaps } = conflicting();
  const { folder } = await db.resolve();
  edit(a, 30, "later");
  await db.resolve();
  expect(read(folder)).toContain("later");
  box.write(folder, { "draft.txt": "half done\n" });
  git(b, "clean", "-fdx");
  expect(await db.resolve()).toMatchObject({
    conflicts: ["app.txt"],
    text: expect.stringContaining("keeps its edits"),
  });
  expect(git(b, "status", "--porcelain")).toBe("M app.txt");
  db.leave();
  expect(read(folder, "draft.txt")).toBe("half done\n");
  await db.resolve({ abort: true });
  expect([existsSync(folder), (await overlaps()).some(({ resolved }) => resolved)]).toEqual([false, false]);
  await expect(db.resolve({ done: true })).rejects.toThrow("No copy is open");
});

test("a folder of that name that Khala did not make is neither used nor deleted", async () => {
  const { b, box, db } = conflicting();
  const elsewhere = box.folder("elsewhere");
  box.write(elsewhere, { "merged/mine.txt": "mine\n" });
  symlinkSync(elsewhere, join(b, ".khala-resolve"));
  await expect(db.resolve()).rejects.toThrow("Khala has no record of it");
  await db.resolve({ abort: true });
  expect(read(elsewhere, "merged/mine.txt")).toBe("mine\n");
});

test("the command works from inside the copy, and the copy outlives the sibling's branch and git gc", async () => {
  const { a, box, commit, db, edit, git, keepBoth, main } = conflicting();
  edit(a, 3, "auth's", "other.txt");
  commit(a);
  const { folder } = await db.resolve();
  git(main, "worktree", "remove", a);
  git(main, "branch", "-D", "a");
  git(main, "gc", "-q", "--prune=now");
  keepBoth(folder);
  edit(folder, 20, "mended", "other.txt");
  expect(box.json(folder, "resolve", "--done", "--as", "db").recorded).toEqual(["app.txt", "other.txt"]);
});

test("secrets stay out of the copy, its description and the resolution", async () => {
  const { a, b, box, db, keepBoth } = conflicting({ "deploy.pem": "old\n" });
  box.write(a, { ".env": "NAME=only-auth-knows\n", "token.js": 'password = "hunter2hunter2"\n' });
  box.write(b, { "token.js": "db\n" });
  const { folder, text } = await db.resolve();
  expect([existsSync(join(folder, ".env")), text.includes("changes to .env are left out")]).toEqual([false, true]);
  expect(text).not.toMatch(/only-auth-knows|hunter2/);
  for (const file of ["app.txt", "token.js"]) keepBoth(folder, file);
  box.write(folder, { ".env.local": "NAME=for-the-tests\n" });
  await expect(db.resolve({ done: true })).rejects.toThrow(".env.local is new in the copy and named like a secret");
});

test("a line that looks like a marker is content where a side has it", async () => {
  const { a, b, edit, resolve, box } = project({ "notes.rst": `Changes\n=======\n<<<<<<< sample\n${numbered(9)}` });
  edit(a, 8, "auth's", "notes.rst");
  edit(b, 8, "db's", "notes.rst");
  const settled = `Changes\n=======\n<<<<<<< sample\nboth\n`;
  expect((await resolve((folder) => box.write(folder, { "notes.rst": settled }))).recorded).toEqual(["notes.rst"]);
});

test("later edits keep a resolution, and after a clash only that is asked for", async () => {
  const { a, b, db, edit, keepBoth, overlaps, resolve } = conflicting();
  edit(a, 20, "auth again");
  edit(b, 20, "db again");
  await resolve((folder) => {
    keepBoth(folder);
    edit(folder, 5, "mended", "other.txt");
  });
  edit(a, 2, "later by auth");
  edit(b, 38, "later by db");
  expect(await overlaps()).toMatchObject([{ resolved: true }]);

  edit(a, 20, "auth changed its mind");
  expect(await overlaps()).toMatchObject([{ resolved: false, resolver: "auth" }]);
  const { folder } = await db.resolve();
  expect(read(folder).match(/^<{7}/gm)).toHaveLength(1);
  expect(read(folder)).toContain("line 9\nby db\nby auth\nline 11");
  expect(read(folder, "other.txt")).toContain("mended");
  keepBoth(folder);
  await db.resolve({ done: true });
  expect(await overlaps()).toMatchObject([{ resolved: true }]);
});

test("a third session on the same lines builds on the first resolution", async () => {
  const { box, commit, edit, git, keepBoth, landFirst, main, member, merge, overlaps, resolve } = conflicting();
  await resolve(keepBoth);
  const c = box.worktree(main, "c");
  edit(c, 10, "by cart");
  await resolve(
    (folder) => {
      expect(read(folder)).toContain("=======\nby db\nby auth\n>>>>>>>");
      keepBoth(folder);
    },
    member(c, "cart"),
  );
  expect((await overlaps()).map(({ resolved }) => resolved)).toEqual([true, true, true]);
  commit(c);
  landFirst();
  for (const branch of ["b", "c"]) {
    expect(await merge(branch)).toMatchObject({ resolved: ["app.txt"], conflicts: [] });
    git(main, "commit", "-qm", branch);
  }
  expect(read(main)).toContain("line 9\nby cart\nby db\nby auth\nline 11");
});

test("resolutions are the owner's alone, last 30 days, and go with purge --all", async () => {
  const { box, keepBoth, main, overlaps, resolve, member } = conflicting();
  const store = join(main, ".git/khala/resolutions");
  const stored = () => (existsSync(store) ? readdirSync(store).filter((name) => name.endsWith(".json")) : []);
  await resolve(keepBoth);
  expect([store, ...stored().map((name) => join(store, name))].map((path) => statSync(path).mode & 0o77)).toEqual([
    0, 0, 0,
  ]);
  box.json(main, "purge", "--all", "--yes");
  expect([stored(), await overlaps()]).toMatchObject([[], [{ resolved: false }]]);

  await resolve(keepBoth);
  for (const [days, files] of [
    [29, 2],
    [2, 0],
  ]) {
    vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + days * 86_400_000 });
    member(main, "later");
    expect(stored()).toHaveLength(files);
  }
});

test("a resolution that cannot be read reopens its conflict, and doctor names the file", async () => {
  const { box, keepBoth, main, overlaps, resolve } = conflicting();
  const store = join(main, ".git/khala/resolutions");
  await resolve(keepBoth);
  const name = readdirSync(store).find((each) => /^\w+\.json$/.test(each));
  box.write(store, { [name]: '{"format":1,"id":' });
  expect(await overlaps()).toMatchObject([{ resolved: false }]);
  expect(box.khala(main, ["doctor"]).stdout).toContain(`${name} is damaged`);
});

test("without a conflict the copy is for testing, and leaving it as it is records nothing", async () => {
  const { a, b, db, edit } = project();
  await expect(db.resolve()).rejects.toThrow("Nothing conflicts with this checkout");
  await expect(db.resolve({ session: "nobody" })).rejects.toThrow('no work by "nobody"');
  edit(a, 5, "by auth");
  edit(b, 30, "by db");
  const { folder, conflicts } = await db.resolve();
  expect([conflicts, read(folder).match(/by \w+/g)]).toEqual([[], ["by auth", "by db"]]);
  expect((await db.resolve({ done: true })).recorded).toEqual([]);
});

test("a person resolves in the checkout at hand without a name, and is sent there from another", () => {
  const { a, box, keepBoth, main } = conflicting();
  expect(box.khala(main, ["resolve"]).stderr).toMatch(/between \w+ and \w+, .* Run `khala resolve` in .*worktree-[ab]/);
  const { folder, text } = box.json(a, "resolve");
  expect(text).toContain("run `khala resolve --done`.");
  expect(box.khala(main, ["resolve", "--done"]).stderr).toContain(`One is open in ${a}`);
  keepBoth(folder);
  expect(box.json(a, "resolve", "--done").recorded).toEqual(["app.txt"]);
});

test.each(["auth", "db"])("%s is told if the other side rewrote the conflict while the copy was open", async (name) => {
  const all = conflicting();
  await all.overlaps();
  const { text } = await all.resolve((folder) => {
    all.keepBoth(folder);
    all.edit(name === "db" ? all.a : all.b, 10, "rewritten");
  }, all[name]);
  expect(text).toMatch(/A conflict is still open with \w+ in app.txt/);
});

test("in the middle of a merge, resolve says how to go on", async () => {
  const { b, db, git, landFirst } = conflicting();
  landFirst();
  expect(() => git(b, "merge", "main")).toThrow();
  await expect(db.resolve()).rejects.toThrow(/A merge is in progress here.*`git merge --abort`/);
});
