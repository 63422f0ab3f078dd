import { expect, test } from "vitest";
import { repository } from "../collisions/repository.ts";

function setUp() {
  const repo = repository();
  repo.edit(repo.main, 30, "before it joined");
  repo.commit(repo.main);
  repo.box.json(repo.main, "join", "lead");
  repo.box.json(repo.a, "join", "auth");
  for (const line of [5, 10, 20, 30]) repo.edit(repo.a, line, "auth");
  const conflicts = () =>
    repo.box.json(repo.a, "overlaps").overlaps.flatMap(({ conflict, lines }) => (conflict ? (lines.lead ?? []) : []));
  return { ...repo, conflicts };
}

test("a session on the main line answers for its commits, also past a stash, but not for earlier ones", () => {
  const { main, edit, commit, git, conflicts } = setUp();
  expect(conflicts()).toEqual([]);
  edit(main, 5, "lead");
  commit(main);
  edit(main, 10, "lead");
  git(main, "stash");
  git(main, "stash", "pop");
  commit(main);
  expect(conflicts()).toEqual([
    [5, 5],
    [10, 10],
  ]);
});

test.each(["squash", "fast-forward"])("it does not answer for a %s of another's branch", (way) => {
  const { b, main, edit, commit, git, squash, conflicts } = setUp();
  git(b, "merge", "main");
  edit(b, 5, "someone else");
  commit(b);
  if (way === "squash") squash("b");
  else git(main, "merge", "b");
  expect(conflicts()).toEqual([]);
  edit(main, 20, "lead");
  commit(main);
  expect(conflicts()).toEqual([[20, 20]]);
});
