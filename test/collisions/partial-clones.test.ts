import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Khala } from "../../src/library/khala.ts";
import { useRecentGit } from "../support/recent-git.ts";
import { bytesIn } from "./bytes.ts";
import { failingGit } from "./failing-git.ts";
import { numbered, repository } from "./repository.ts";

function bloblessClone(option = "--filter=blob:none") {
  const repo = repository({ "third.txt": numbered(40, "third"), "moves.txt": numbered(40, "moves") });
  const { box, main, git } = repo;
  git(main, "config", "uploadpack.allowFilter", "true");
  const clone = box.folder("clone");
  git(main, "clone", "-q", option, `file://${main}`, clone);
  const [c, d] = ["c", "d"].map((name) => box.worktree(clone, name));
  box.json(c, "join", "auth");
  box.json(d, "join", "db");
  return { ...repo, clone, c, d };
}

test("in a blobless clone, changes shows the files that git has and names the others", () => {
  const { box, main, clone, c, d, edit, git, commit } = bloblessClone();
  edit(c, 20, "by auth");
  git(main, "mv", "moves.txt", "moved.txt");
  edit(main, 2, "upstream", "moved.txt");
  commit(main);
  git(clone, "fetch");
  expect(box.json(d, "changes", "auth").changes).toMatchObject([{ paths: ["app.txt"], problem: null }]);
  expect(box.json(c, "changes", "origin/main").changes).toMatchObject([
    {
      paths: ["moved.txt", "moves.txt"],
      diff: expect.stringContaining("deleted file"),
      problem: "this partial clone has not fetched moved.txt",
    },
  ]);
});

test("a blobless clone after a fetch: siblings are compared, and what was not fetched is said once", () => {
  const { box, main, clone, c, d, edit, git, commit } = bloblessClone();
  for (const checkout of [c, d]) edit(checkout, 20, checkout);
  commit(c);
  edit(main, 2, "upstream");
  git(main, "mv", "moves.txt", "moved.txt");
  edit(main, 2, "upstream", "moved.txt");
  git(main, "rm", "third.txt");
  commit(main);
  git(clone, "fetch");
  const before = bytesIn(join(clone, ".git/objects"));

  const { text } = box.json(c, "news", "--as", "auth");
  expect(text).toContain("Merge conflict ahead with db");
  expect(text).toContain("- origin/main: both change app.txt, which this partial clone has not fetched.");
  expect(box.json(c, "news", "--as", "auth").text).toBe("");
  expect(bytesIn(join(clone, ".git/objects"))).toBe(before);
  edit(d, 20, "line 20");
  const { stdout, stderr } = box.khala(c, ["overlaps"]);
  expect(stdout).not.toContain("No overlaps");
  expect(box.khala(c, ["status"]).stdout).toContain("Not all work could be compared");
  expect(stderr).toContain("was not fully compared with [origin/main]");
  expect(existsSync(join(clone, ".git/khala/errors.json"))).toBe(false);
});

test("a blobless clone needs no content to know that a file was deleted", () => {
  const { box, main, clone, c, edit, git, commit } = bloblessClone();
  for (const file of ["app.txt", "third.txt"]) edit(c, 20, "c", file);
  edit(main, 2, "upstream");
  git(main, "rm", "third.txt");
  commit(main);
  git(clone, "fetch");
  expect(box.json(c, "overlaps").overlaps).toMatchObject([{ path: "third.txt", conflict: true, kind: "delete" }]);
});

test.each([
  ["--filter=tree:0", [], "this partial clone has not fetched"],
  ["--depth=1", ["--depth=1"], "they have no commit in common"],
])("a clone with %s compares siblings, and says that it cannot compare what it fetched", (option, fetch, reason) => {
  const { box, main, clone, c, d, edit, git, commit } = bloblessClone(option);
  for (const checkout of [c, d, main]) edit(checkout, 20, checkout);
  for (const checkout of [c, main]) commit(checkout);
  git(clone, "fetch", ...fetch);
  const { text } = box.json(c, "news", "--as", "auth");
  expect(text).toContain("Merge conflict ahead with db");
  expect(text).toContain(`- origin/main: ${reason}`);
  expect(existsSync(join(clone, ".git/khala/errors.json"))).toBe(false);
});

test.for([
  ["what has landed", "log --reverse"],
  ["moved files", "diff-tree -M -r"],
  ["names", "cat-file --batch -z"],
])("a git that fails to look for %s does not pass for one that lacks a file", ([, words], context) => {
  const { box, c, d, commit } = bloblessClone();
  box.write(c, { "text/a.go": "package text\n\nfunc slug() {}\n" });
  box.write(d, { "text/b.go": "package text\n\nfunc slug() {}\n" });
  commit(c);
  const { stdout, stderr } = box.khala(c, ["overlaps"], { env: failingGit(context, box, words) });
  expect(stdout).not.toContain("No overlaps");
  expect(stderr).toContain("broken");
  expect(box.khala(c, ["doctor"]).stdout).toMatch(/check for conflicts.*broken/);
  expect(box.json(c, "overlaps")).toMatchObject({ overlaps: [{ name: "slug" }], skipped: [] });
});

test.for(["usual", "recent"])(
  "a treeless clone says once that it cannot tell what has landed (%s git)",
  (git, context) => {
    const repo = bloblessClone("--filter=tree:0");
    const { box, main, clone, c, edit, commit } = repo;
    if (git === "recent") useRecentGit(context, box);
    edit(c, 20, "by auth");
    commit(c);
    for (const line of [2, 4]) {
      edit(main, line, "upstream", "third.txt");
      commit(main);
    }
    // That fetches the files of the last commit, and not of the one before.
    repo.git(clone, "pull");
    const reason = "this partial clone has not fetched the commits that tell which work has landed";
    expect(box.json(c, "news", "--as", "auth").text).toContain(`main: ${reason}.`);
    expect(box.json(c, "news", "--as", "auth").text).toBe("");
    expect(box.khala(c, ["overlaps"]).stdout).not.toContain("No overlaps");
    expect(existsSync(join(clone, ".git/khala/errors.json"))).toBe(false);
  },
);

/** The clone's main line has a squash of auth's work and a later edit of it, but of those commits only the last one's files. */
function withUnfetchedSquash(option: string) {
  const repo = bloblessClone(option);
  const { main, clone, c, edit, git, commit } = repo;
  edit(c, 20, "by auth");
  commit(c);
  for (const [line, text] of [
    [2, "upstream"],
    [20, "by auth"],
    [20, "later"],
  ] as const) {
    edit(main, line, text);
    commit(main);
  }
  git(clone, "pull");
  return repo;
}

test.each(["--filter=tree:0", "--filter=blob:none"])(
  "a clone with %s sees that work has landed as soon as it has fetched the commits",
  async (option) => {
    const { box, clone, git } = withUnfetchedSquash(option);
    // This one keeps results in memory, and the command finds them on disk.
    const running = new Khala(clone);
    expect(await running.overlaps()).not.toMatchObject({ overlaps: [], skipped: [] });
    git(clone, "log", "-p", "--all");
    expect(box.json(clone, "overlaps")).toMatchObject({ overlaps: [], skipped: [] });
    expect(await running.overlaps()).toMatchObject({ overlaps: [], skipped: [] });
  },
);

test("until it fetches, a partial clone does not look again for what has landed", (context) => {
  const { box, clone, d, edit, commit } = withUnfetchedSquash("--filter=tree:0");
  const first = box.json(clone, "overlaps");
  edit(d, 5, "by db", "third.txt");
  expect(first.skipped).not.toEqual([]);
  const env = failingGit(context, box, "log --reverse");
  expect(box.khala(clone, ["overlaps"], { env }).stderr).not.toContain("broken");
  commit(d);
  expect(box.khala(clone, ["overlaps"], { env }).stderr).toContain("broken");
});

test("a blobless clone sees that a file was moved, and not deleted, once it has fetched it", () => {
  const { box, main, clone, c, edit, git, commit } = bloblessClone();
  edit(c, 20, "by auth", "moves.txt");
  git(main, "mv", "moves.txt", "moved.txt");
  edit(main, 20, "upstream", "moved.txt");
  commit(main);
  git(clone, "fetch");
  expect(box.json(c, "overlaps").skipped).not.toEqual([]);
  git(clone, "log", "-p", "--all");
  expect(box.json(c, "overlaps")).toMatchObject({ overlaps: [{ conflict: true, kind: "rename" }], skipped: [] });
});

test("a shallow clone is compared as soon as it has fetched the history", () => {
  const { box, main, clone, c, edit, git, commit } = bloblessClone("--depth=1");
  for (const checkout of [c, main]) {
    edit(checkout, 20, checkout);
    commit(checkout);
  }
  git(clone, "fetch", "--depth=1");
  expect(box.json(c, "overlaps").overlaps).toEqual([]);
  git(clone, "fetch", "--unshallow");
  expect(box.json(c, "overlaps")).toMatchObject({ overlaps: [{ path: "app.txt", conflict: true }], skipped: [] });
});
