import { execFileSync, spawnSync } from "node:child_process";
import { utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { repository } from "./repository.ts";
import { joinedByCommand, session } from "./sessions.ts";

test("what an ended session left in its worktree is told, and it gets no text itself", async () => {
  const { a, b, edit } = repository();
  const [auth, db] = [session(a, "auth"), session(b, "db", "split the tables")];
  edit(b, 20, "db");
  db.edited("app.txt");
  await db.hub.close();
  edit(a, 20, "auth");
  const said = auth.edited("app.txt").context ?? "";
  const context = said.includes("conflict") ? said : (await auth.hears()).context;
  expect(context).toContain('db (branch b; task: "split the tables"), which has ended');
  expect(context).toContain("app.txt: you changed line 20; db changed line 20");
});

test("a branch is all that is left of a session, until it lands or is deleted", () => {
  const { a, b, box, main, edit, git, commit } = joinedByCommand();
  git(b, "switch", "-c", "tables");
  edit(b, 20, "db");
  commit(b);
  box.json(b, "leave", "--as", "db");
  git(main, "worktree", "remove", b);
  edit(a, 20, "auth");
  expect(box.json(a, "news", "--as", "auth").text).toContain("Merge conflict ahead with db (branch tables");
  expect(box.json(a, "overlaps").overlaps).toMatchObject([
    { sessions: ["[tables]", "auth"], sides: { "[tables]": { kind: "finished", session: "db" } } },
  ]);
  git(main, "branch", "-D", "tables");
  expect(box.khala(a, ["overlaps"]).stdout).toBe("No overlaps.\n");
});

test("a finished branch is followed through a rename", () => {
  const { a, b, box, main, edit, git, commit } = joinedByCommand();
  for (const checkout of [a, b]) edit(checkout, 20, checkout);
  commit(b);
  box.json(b, "leave", "--as", "db");
  git(main, "worktree", "remove", b);
  git(main, "branch", "-m", "b", "tables");
  expect(box.khala(a, ["overlaps"]).stdout).toContain("[tables] (db, finished) 20 / auth 20");
});

test.each([
  ["db", "b"],
  ["b", "heads/b"],
])("a conflict does not go away when %s switches to its next branch", async (name, shown) => {
  const { a, b, box, edit, git, commit } = repository();
  const [auth, sibling] = [session(a, "auth"), session(b, name)];
  for (const checkout of [a, b]) edit(checkout, 20, checkout);
  edit(b, 30, "first try");
  commit(b);
  expect(await auth.afterCheck()).toContain(`Merge conflict ahead with ${name}`);
  git(b, "switch", "-c", "next", "main");
  edit(b, 30, "second try");
  sibling.ran("git switch -c next main");
  const said = await auth.afterCheck();
  expect(said).toContain(`Merge conflict ahead with ${shown}, a branch that a session has left`);
  expect(said).not.toContain("gone away");
  expect(box.json(a, "overlaps").overlaps.filter(({ conflict }) => conflict)).toMatchObject([
    { sessions: [`[${shown}]`, "auth"], live: false },
  ]);
  expect(box.json(a, "changes", shown).changes).toMatchObject([{ diff: expect.stringContaining("first try") }]);
  expect(box.json(a, "resolve").conflicts).toEqual(["app.txt"]);
});

test("finished work that was squashed into the main line is no longer anybody's", () => {
  const { a, b, box, edit, git, commit, squash } = joinedByCommand();
  edit(b, 20, "db");
  commit(b);
  box.json(b, "leave", "--as", "db");
  squash("b");
  git(a, "merge", "main");
  edit(a, 20, "auth builds on it");
  expect(box.khala(a, ["overlaps"]).stdout).toBe("No overlaps.\n");
});

test("a worktree in which nobody joined counts for a week, and then only with --all", () => {
  const { a, b, box, edit } = repository();
  box.json(a, "join", "auth");
  for (const checkout of [a, b]) edit(checkout, 20, checkout);
  expect(box.json(a, "news", "--as", "auth").text).toContain("b, a worktree in which no session has joined");
  expect(box.khala(a, ["overlaps", "--exit-code"])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("[b] (no session) 20 / auth 20"),
  });

  const longAgo = new Date(Date.now() - 8 * 24 * 60 * 60_000);
  execFileSync("git", ["commit", "-qam", "Old"], {
    cwd: b,
    env: { ...box.env, GIT_COMMITTER_DATE: longAgo.toISOString() },
  });
  expect(box.json(a, "overlaps").overlaps).toEqual([]);
  expect(box.json(a, "overlaps", "--all").overlaps).toHaveLength(1);
  edit(b, 1, "it is taken up again");
  expect(box.json(a, "overlaps").overlaps).toHaveLength(1);
  utimesSync(join(b, "app.txt"), longAgo, longAgo);
  expect(box.json(a, "overlaps").overlaps).toEqual([]);
});

test("two sessions' finished work is compared although nobody is live", () => {
  const { a, b, box, main, edit } = joinedByCommand();
  for (const checkout of [a, b]) edit(checkout, 20, checkout);
  box.json(a, "leave", "--as", "auth");
  box.json(b, "leave", "--as", "db");
  expect(box.khala(main, ["overlaps"]).stdout).toContain("[a] (auth, finished) 20 / [b] (db, finished) 20");
});

test("a purged task is in no record of finished work", () => {
  const { a, b, box, main, edit } = repository();
  box.json(a, "join", "auth");
  box.json(b, "join", "db", "move the zebra accounts");
  for (const checkout of [a, b]) edit(checkout, 20, checkout);
  box.json(a, "overlaps");
  box.json(b, "leave", "--as", "db");
  expect(box.json(a, "overlaps").overlaps[0].sides["[b]"].task).toBe("move the zebra accounts");
  box.json(main, "purge", "--matching", "zebra", "--yes");
  expect(box.json(a, "overlaps").overlaps[0].sides["[b]"]).toMatchObject({ session: "db", task: "" });
  expect(spawnSync("grep", ["-r", "zebra", join(main, ".git/khala")]).status).toBe(1);
});

test("a session whose worktree was removed has left its branch", () => {
  const { a, b, box, main, edit, git, commit } = joinedByCommand();
  for (const checkout of [a, b]) edit(checkout, 20, checkout);
  commit(b);
  box.json(a, "overlaps");
  git(main, "worktree", "remove", b);
  expect(box.json(a, "overlaps").overlaps).toMatchObject([{ sessions: ["[b]", "auth"], conflict: true }]);
});
