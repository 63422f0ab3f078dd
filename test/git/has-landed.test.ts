import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { hasLanded } from "../../src/git/has-landed.ts";
import { repository } from "../collisions/repository.ts";

function setUp() {
  const repo = repository();
  const mark = (checkout = repo.a) => ({
    branch: repo.git(checkout, "branch", "--show-current"),
    commit: repo.git(checkout, "rev-parse", "HEAD"),
    at: new Date().toISOString(),
  });
  const deleteBranch = () => {
    repo.git(repo.main, "worktree", "remove", repo.a);
    repo.git(repo.main, "branch", "-D", "a");
  };
  const advanceMain = (line = 30) => {
    repo.edit(repo.main, line, "main moved on");
    repo.commit(repo.main);
  };
  return { ...repo, mark, deleteBranch, advanceMain };
}

type Repo = ReturnType<typeof setUp>;

const ways: Record<string, (repo: Repo) => void> = {
  "fast-forward": ({ git, main }) => git(main, "merge", "--ff-only", "a"),
  merge: ({ git, main, advanceMain }) => {
    advanceMain();
    git(main, "merge", "--no-edit", "a");
  },
  squash: ({ squash, advanceMain }) => {
    advanceMain();
    squash("a");
    advanceMain(5);
  },
  rebase: ({ git, main, a, advanceMain }) => {
    advanceMain();
    git(a, "rebase", "main");
    git(main, "merge", "--ff-only", "a");
  },
  "cherry-pick": ({ git, main, advanceMain }) => {
    advanceMain();
    git(main, "cherry-pick", "main..a");
  },
};

describe.each(Object.keys(ways))("by %s", (way) => {
  test.each(["uncommitted", "committed"])("work that was %s lands, for those who have the result", (state) => {
    const repo = setUp();
    const early = repo.mark();
    for (const line of [5, 10]) {
      repo.edit(repo.a, line, "changed");
      repo.commit(repo.a);
    }
    const work = state === "committed" ? repo.mark() : early;
    expect(hasLanded(repo.main, work)).toBe(false);
    ways[way](repo);
    expect(hasLanded(repo.main, work)).toBe(true);
    expect(hasLanded(repo.b, work)).toBe(false);
    repo.edit(repo.a, 20, "the next job");
    repo.commit(repo.a);
    if (state === "uncommitted") expect(hasLanded(repo.main, work)).toBe(true);
  });

  test("it stays landed once the branch is deleted", () => {
    const repo = setUp();
    repo.edit(repo.a, 5, "changed");
    repo.commit(repo.a);
    const work = repo.mark();
    ways[way](repo);
    repo.deleteBranch();
    expect(hasLanded(repo.main, work)).toBe(true);
    expect(hasLanded(repo.b, work)).toBe(false);
  });
});

test("a branch without commits of its own has not landed, even if it follows the main line or is deleted", () => {
  const { main, a, git, mark, advanceMain, deleteBranch } = setUp();
  const work = mark();
  expect(hasLanded(main, work)).toBe(false);
  advanceMain();
  git(a, "merge", "main");
  expect(hasLanded(main, work)).toBe(false);
  deleteBranch();
  expect(hasLanded(main, work)).toBe(false);
});

test("work that was thrown away has not landed", () => {
  const { main, a, git, mark, edit, commit } = setUp();
  const work = mark();
  edit(a, 5, "changed");
  commit(a);
  git(a, "reset", "--hard", "main");
  expect(hasLanded(main, work)).toBe(false);
});

test("uncommitted work on the main line lands with its commit", () => {
  const { main, b, git, mark, edit, commit } = setUp();
  edit(main, 5, "changed");
  const work = mark(main);
  expect(hasLanded(b, work)).toBe(false);
  commit(main);
  expect(hasLanded(b, work)).toBe(false);
  git(b, "merge", "main");
  expect(hasLanded(b, work)).toBe(true);
});

test("a branch from another machine is followed through its remote", () => {
  const { box, main, a, git, mark, edit, commit, squash } = setUp();
  const work = mark();
  edit(a, 5, "changed");
  commit(a);
  const clone = join(box.dir, "clone");
  git(box.dir, "clone", main, clone);
  expect(hasLanded(clone, work)).toBe(false);
  squash("a");
  git(clone, "pull");
  expect(hasLanded(clone, work)).toBe(true);
});

test("odd marks and folders give false", () => {
  const { box, main, mark } = setUp();
  const file = join(box.dir, "written");
  expect(hasLanded(main, { branch: null, commit: null, at: null })).toBe(false);
  expect(hasLanded(main, { branch: `--output=${file}`, commit: `--output=${file}`, at: "soon" })).toBe(false);
  expect(existsSync(file)).toBe(false);
  expect(hasLanded(box.home, mark())).toBe(false);
  expect(hasLanded(join(box.dir, "missing"), mark())).toBe(false);
});

test.each(["merge", "further commit"])(
  "a branch that resolved a conflict with main lands by a squash after that %s",
  (last) => {
    const { a, main, git, edit, commit, squash, mark, advanceMain } = setUp();
    edit(a, 30, "changed");
    commit(a);
    const work = mark();
    advanceMain();
    git(a, "merge", "--no-commit", "-s", "ours", "main");
    edit(a, 30, "both together");
    commit(a);
    if (last !== "merge") {
      edit(a, 5, "changed");
      commit(a);
    }
    advanceMain(15);
    expect(hasLanded(main, work)).toBe(false);
    squash("a");
    expect(hasLanded(main, work)).toBe(true);
  },
);
