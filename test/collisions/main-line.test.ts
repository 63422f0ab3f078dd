import { expect, test } from "vitest";
import { compared } from "./compared.ts";
import { numbered } from "./repository.ts";

// Commits from the main line are nobody's work.

function cutLater(change) {
  const repo = compared();
  change(repo);
  repo.commit(repo.main);
  return { ...repo, late: repo.box.worktree(repo.main, "late") };
}

test("worktrees cut at different points", async () => {
  const { a, late, edit, compare } = cutLater(({ main, edit }) => edit(main, 5, "main\nmain\nmain"));
  edit(a, 5, "a conflicts with main");
  edit(late, 1, "late", "other.txt");
  expect(await compare(a, late)).toEqual([]);
  edit(late, 32, "late");
  expect(await compare(a, late)).toEqual(["clean edit app.txt:5-5 app.txt:32-32"]);
  edit(a, 30, "a");
  expect(await compare(a, late)).toEqual(["conflict edit app.txt:30-30 app.txt:32-32"]);
  edit(late, 6, "late");
  expect(await compare(a, late)).toEqual(["conflict edit app.txt:5-5:30-30 app.txt:6-6:32-32"]);
});

test("an edit within lines that only the main line has", async () => {
  const { a, late, edit, compare } = cutLater(({ main, edit }) => edit(main, 41, numbered(9, "main")));
  edit(a, 41, "a appends too\n");
  edit(late, 45, "late");
  expect(await compare(a, late)).toEqual(["clean edit app.txt:41-41 app.txt:45-45"]);
});

test("the main line deleted or renamed the file", async () => {
  const { a, late, edit, compare } = cutLater(({ main, git }) => {
    git(main, "rm", "other.txt");
    git(main, "mv", "app.txt", "moved.txt");
  });
  edit(a, 5, "a", "other.txt");
  edit(a, 5, "a");
  edit(late, 5, "late", "moved.txt");
  expect(await compare(a, late)).toEqual(["conflict edit app.txt:5-5 moved.txt:5-5"]);
});

test.each(["main", "next"])("a session in the main checkout, on %s", async (branch) => {
  const { a, main, edit, git, commit, compare } = compared();
  git(main, "branch", "-M", branch);
  edit(main, 5, "main");
  commit(main);
  edit(a, 5, "a");
  expect(await compare(a, main)).toEqual([]);
  edit(main, 5, "uncommitted");
  expect(await compare(a, main)).toEqual(["conflict edit app.txt:5-5 app.txt:5-5"]);
});

test("another branch in the main checkout is work there, and the main line for worktrees cut from it", async () => {
  const { a, main, late, edit, compare } = cutLater(({ main, git, edit }) => {
    git(main, "switch", "-c", "feature");
    edit(main, 5, "feature");
  });
  edit(a, 5, "a");
  expect(await compare(a, main)).toEqual(["conflict edit app.txt:5-5 app.txt:5-5"]);
  expect(await compare(a, late)).toEqual([]);
});

test("commits that only the remote has", async () => {
  const { a, b, main, edit, git, commit, compare } = compared();
  edit(b, 5, "from upstream");
  commit(b);
  git(main, "update-ref", "refs/remotes/origin/release", "b");
  git(main, "symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/release");
  edit(a, 5, "a");
  expect(await compare()).toEqual([]);
});

test("a squash merge, after which both go on", async () => {
  const { a, b, main, box, edit, git, commit, squash, compare } = compared();
  box.write(a, { "new.txt": numbered(30, "new") });
  for (const text of ["first try", "second try"]) {
    edit(a, 5, text);
    commit(a);
  }
  edit(main, 30, "main");
  commit(main);
  squash("a");
  edit(b, 5, "b is behind");
  expect(await compare()).toEqual([]);
  git(b, "reset", "--hard", "main");
  edit(b, 5, "b");
  edit(b, 10, "b", "new.txt");
  expect(await compare()).toEqual([]);
  edit(a, 12, "a", "new.txt");
  commit(a);
  expect(await compare()).toEqual(["clean edit new.txt:12-12 new.txt:10-10"]);
  edit(a, 10, "a", "new.txt");
  expect(await compare()).toEqual(["conflict edit new.txt:10-10 new.txt:10-10"]);
});

test("a squash merge does not make the squashed work that of those who have it", async () => {
  const { a, b, edit, git, commit, squash, compare } = compared();
  edit(a, 5, "a");
  commit(a);
  squash("a");
  git(b, "merge", "main");
  edit(a, 5, "a again");
  edit(b, 20, "b");
  expect(await compare()).toEqual(["clean edit app.txt:5-5 app.txt:20-20"]);
});

test("a branch cut from its sibling, which then takes in the main line", async () => {
  const { a, b, main, edit, git, commit, compare } = compared();
  edit(a, 5, "shared");
  commit(a);
  git(b, "merge", "a");
  edit(main, 20, "main");
  commit(main);
  git(b, "merge", "--no-edit", "main");
  edit(a, 20, "a");
  edit(b, 5, "b");
  expect(await compare()).toEqual(["clean edit app.txt:20-20 app.txt:5-5"]);
});
