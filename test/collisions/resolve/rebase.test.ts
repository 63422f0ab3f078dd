import { expect, test } from "vitest";
import { numbered } from "../repository.ts";
import { conflicting, project, read, settle } from "./project.ts";
import { stops } from "./resolved.ts";

/** Ways to rebase `b` on main, once auth's branch has landed. */
function rebasing({ b, git, landFirst, merge }: ReturnType<typeof project>, ...options: string[]) {
  landFirst();
  stops(() => git(b, ...options, "rebase", ...(options.length > 0 ? ["-i"] : []), "main"));
  return {
    merge: () => merge(undefined, b),
    goOn: () => git(b, "-c", "core.editor=true", "rebase", "--continue"),
    /** For each replayed commit, the lines that it removes and adds. */
    history: () =>
      git(b, "log", "--reverse", "-p", "-U0", "--format=%x01", "main..b")
        .split("\x01")
        .slice(1)
        .map((patch) => patch.match(/^[+-](?![+-]{2} ).*/gm) ?? []),
  };
}

test("a rebase with conflicts in two commits stops once, and each commit keeps its changes, message and author", async () => {
  const all = conflicting();
  const { a, b, commit, edit, git, keepBoth, resolve } = all;
  commit(b);
  for (const checkout of [a, b]) edit(checkout, 10, checkout === a ? "by auth" : "by db", "other.txt");
  git(b, "commit", "-qa", "--author=Zoë <zoe@example.com>", "--date=@1000000000 +0530", "-m", "Second", "-m", "Größe");
  await resolve((folder) => {
    for (const file of ["app.txt", "other.txt"]) keepBoth(folder, file);
    edit(folder, 1, "mended");
  });
  const about = () => git(b, "log", "-2", "--format=%an %ae %ai %cn %B");
  const [before, second] = [about(), git(b, "rev-parse", "HEAD")];
  git(b, "config", "rebase.missingCommitsCheck", "error");
  const { merge, goOn, history } = rebasing(all);
  expect(await merge()).toMatchObject({ resolved: ["app.txt"], conflicts: [], adjusted: [second] });
  expect(await merge()).toMatchObject({ conflicts: [], remarks: [] });
  git(b, "checkout", "--merge", "app.txt");
  git(b, "restore", "--source=AUTO_MERGE", "app.txt");
  expect(await merge()).toMatchObject({ resolved: ["app.txt"], conflicts: [], adjusted: [second] });
  goOn();
  expect(history()).toEqual([["-line 1", "+mended", "+by db"], ["+by db"]]);
  expect(read(b)).toBe(numbered(40).replace("line 1\n", "mended\n").replace("line 10\n", "by db\nby auth\n"));
  expect(read(b, "other.txt")).toContain("by db\nby auth\n");
  expect(about()).toBe(before);
});

test("a repair to what a later commit brings goes into that commit", async () => {
  const all = conflicting();
  all.commit(all.b);
  all.box.write(all.b, { "second.txt": "calls the old thing\n" });
  await all.resolve((folder) => {
    all.keepBoth(folder);
    all.box.write(folder, { "second.txt": "calls the new thing\n" });
  });
  const { merge, goOn, history } = rebasing(all);
  expect(await merge()).toMatchObject({ conflicts: [], remarks: [] });
  goOn();
  expect(history()).toEqual([["+by db"], ["+calls the new thing"]]);
});

/** Three commits of db's, of which the first and the last change the line of the conflict. */
async function reworked(choose?: (ours: string, theirs: string) => string) {
  const all = conflicting();
  all.commit(all.b);
  all.edit(all.b, 30, "unrelated");
  all.commit(all.b);
  all.edit(all.b, 10, "reworked");
  await all.resolve((folder) => all.box.write(folder, { "app.txt": settle(read(folder), choose) }));
  return all;
}

test.each([
  ["kept both sides", undefined, [["+by db"], ["-line 30", "+unrelated"], ["-by db", "+reworked"]]],
  ["wrote a new line", () => "both\n", [["-by auth", "+both"], ["-line 30", "+unrelated"], []]],
])("commits that change the conflict's lines again end at the resolution, which %s", async (_, choose, expected) => {
  const { merge, goOn, history } = rebasing(await reworked(choose));
  expect((await merge()).conflicts).toEqual([]);
  goOn();
  expect(history()).toEqual(expected);
});

test("a conflict that the single commits get past still ends as it was resolved", async () => {
  const all = project();
  const { a, b, commit, edit, resolve } = all;
  for (const checkout of [a, b]) edit(checkout, 20, "the same", "other.txt");
  commit(b);
  edit(a, 10, "by auth");
  edit(b, 10, "by db");
  commit(b);
  edit(b, 20, "db's own", "other.txt");
  await resolve((folder) => {
    for (const file of ["app.txt", "other.txt"]) all.keepBoth(folder, file);
  });
  const { merge, goOn } = rebasing(all);
  expect((await merge()).conflicts).toEqual([]);
  goOn();
  expect(read(b, "other.txt")).toContain("other 19\ndb's own\nthe same\nother 21");
});

test("git rebase --abort gives the branch back as it was", async () => {
  const all = await reworked();
  const { merge } = rebasing(all);
  const tip = all.git(all.b, "rev-parse", "b");
  await merge();
  all.git(all.b, "rebase", "--abort");
  expect([all.git(all.b, "rev-parse", "HEAD"), all.git(all.b, "status", "--porcelain")]).toEqual([tip, ""]);
});

test("a to-do list is followed: what it drops stays out, and what it squashes is one commit", async () => {
  const all = await reworked();
  const { merge, goOn, history } = rebasing(all, "-c", "sequence.editor=sed -i.old -e 2d -e 3s/pick/fixup/");
  expect((await merge()).conflicts).toEqual([]);
  goOn();
  expect(history()).toEqual([["+reworked"]]);
});

test("a rebase that drops the work which was resolved keeps git's markers", async () => {
  const all = await reworked();
  const { merge } = rebasing(all, "-c", "sequence.editor=sed -i.old 3d");
  const before = read(all.b);
  expect([(await merge()).conflicts, read(all.b)]).toEqual([["app.txt"], before]);
});

test("a conflict without a resolution stops the rebase at its own commit, and the rest is still carried", async () => {
  const all = await reworked();
  const { a, b, box, edit, git } = all;
  edit(a, 3, "auth's", "other.txt");
  edit(b, 3, "db's", "other.txt");
  const { merge, goOn } = rebasing(all);
  expect((await merge()).conflicts).toEqual([]);
  stops(goOn);
  expect(await merge()).toMatchObject({ conflicts: ["other.txt"], remarks: [] });
  box.write(b, { "other.txt": "by hand\n" });
  git(b, "add", "other.txt");
  goOn();
  expect([read(b).includes("line 9\nreworked\nby auth\nline 11"), read(b, "other.txt")]).toEqual([true, "by hand\n"]);
});

test("edits made at the stop are not overwritten, and the to-do list then stays as it was", async () => {
  const all = await reworked();
  const { merge } = rebasing(all);
  all.edit(all.b, 1, "by hand");
  expect(await merge()).toMatchObject({
    conflicts: ["app.txt"],
    adjusted: [],
    remarks: [expect.stringContaining("uncommitted work")],
  });
  expect(read(all.b)).toContain("by hand");
});

test("a rebase without a to-do list keeps its markers if the resolution mends what only a later commit brings", async () => {
  const { b, box, commit, git, keepBoth, landFirst, merge, resolve } = conflicting();
  commit(b);
  box.write(b, { "second.txt": "calls the old thing\n" });
  await resolve((folder) => {
    keepBoth(folder);
    box.write(folder, { "second.txt": "calls the new thing\n" });
  });
  landFirst();
  stops(() => git(b, "rebase", "--apply", "main"));
  const before = read(b);
  expect(await merge(undefined, b)).toMatchObject({
    conflicts: ["app.txt"],
    remarks: [expect.stringContaining("--abort")],
  });
  expect(read(b)).toBe(before);
});
