import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Khala } from "../../src/index.ts";
import { repository } from "../collisions/repository.ts";

const PENDING = "from branch a, may not be in your tree";
const ABANDONED = "from abandoned branch a, may not be in your tree";

function setUp() {
  const repo = repository();
  const { git, main, a } = repo;
  return {
    ...repo,
    share: (title = "Work", more = {}, cwd = a) => new Khala(cwd).as("ui").share({ title, body: "Detail.", ...more }),
    marks: (cwd = main) => new Khala(cwd).insights().insights.map(({ marks = [] }) => marks.join()),
    work(cwd = a) {
      for (const line of [3, 6, 9, 12, 15, 18]) repo.edit(cwd, line, `work on line ${line}`);
      repo.commit(cwd);
    },
    deleteBranch() {
      git(main, "worktree", "remove", "--force", a);
      git(main, "branch", "-D", "a");
    },
  };
}

test.each(["before", "after"])("shared %s the commit, a squashed branch and an abandoned one differ", (when) => {
  const { main, b, git, share, marks, work, edit, commit, squash, deleteBranch } = setUp();
  const shareBoth = () => [share(), share("Other", {}, b)];
  if (when === "before") shareBoth();
  work();
  edit(b, 30, "an idea that was dropped");
  commit(b);
  if (when === "after") shareBoth();
  squash("a");
  deleteBranch();
  git(main, "worktree", "remove", b);
  git(main, "branch", "-D", "b");
  expect(marks()).toEqual(["", "from abandoned branch b, may not be in your tree"]);
});

test("a squash with a fix from review has landed, and is only pending for a checkout that is behind", () => {
  const { main, b, git, share, marks, work, edit, commit, deleteBranch } = setUp();
  share();
  work();
  git(main, "merge", "--squash", "a");
  edit(main, 3, "as the reviewer asked");
  commit(main);
  deleteBranch();
  expect([marks(b), marks()]).toEqual([[PENDING], [""]]);
});

test("a branch is abandoned once it is deleted, not while it is renamed or pushed", () => {
  const { main, git, share, marks, work, deleteBranch } = setUp();
  share();
  work();
  expect(marks()).toEqual([PENDING]);
  git(main, "branch", "-m", "a", "renamed");
  expect(marks()).toEqual([PENDING]);
  git(main, "branch", "-m", "renamed", "a");
  git(main, "update-ref", "refs/remotes/origin/a", "a");
  deleteBranch();
  expect(marks()).toEqual([PENDING]);
  git(main, "update-ref", "-d", "refs/remotes/origin/a");
  expect(marks()).toEqual([ABANDONED]);
});

test("what was found out outlasts git's pruning, also for a new worktree", () => {
  const { box, main, git, share, marks, work, squash, deleteBranch } = setUp();
  share();
  work();
  squash("a");
  deleteBranch();
  expect(marks()).toEqual([""]);
  git(main, "gc", "-q", "--prune=now");
  expect(marks(box.worktree(main, "later"))).toEqual([""]);
});

test("a branch whose commits were pruned unseen is not taken for abandoned", () => {
  const { main, git, share, marks, work, squash, deleteBranch } = setUp();
  share("Work", { paths: ["other.txt"] });
  work();
  squash("a");
  deleteBranch();
  git(main, "gc", "-q", "--prune=now");
  expect(marks()).toEqual([PENDING]);
});

test("work that was never committed is abandoned with its branch, unless its files have changed since", () => {
  const { box, main, a, share, marks, edit, deleteBranch } = setUp();
  box.write(a, { "new.txt": "new\n" });
  share("Dropped", { paths: ["new.txt"] });
  share("Carried over", { paths: ["app.txt"] });
  deleteBranch();
  edit(main, 3, "carried over");
  expect(marks()).toEqual([ABANDONED, PENDING]);
});

test("a reader keeps the log that an earlier version's writer did not", () => {
  const { main, share, marks, work, squash, deleteBranch } = setUp();
  share();
  rmSync(join(main, ".git/khala/branch-logs"), { recursive: true });
  expect(marks()).toEqual([PENDING]);
  work();
  squash("a");
  deleteBranch();
  expect(marks()).toEqual([""]);
});

test("without a kept log, the checkout's own reflog or the insight's files tell", () => {
  const { box, main, a, git, share, marks, work, commit, squash, deleteBranch } = setUp();
  box.write(a, { "new.txt": "new\n" });
  share("In a worktree", { paths: ["new.txt"] });
  commit(a);
  git(main, "switch", "-c", "here");
  share("In the main checkout", {}, main);
  work(main);
  git(main, "switch", "main");
  for (const branch of ["a", "here"]) squash(branch);
  deleteBranch();
  git(main, "branch", "-D", "here");
  rmSync(join(main, ".git/khala/branch-logs"), { recursive: true });
  expect(marks()).toEqual(["", ""]);
});
