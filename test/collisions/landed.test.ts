import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { sandbox } from "../support/fixture.ts";
import { repository } from "./repository.ts";
import { joinedByCommand, session } from "./sessions.ts";

// A conflict is certain from the moment that the other work lands.

test.each(["squash", "merge", "fast-forward"])("work that landed by %s is still a conflict, and still db's", (way) => {
  const { a, b, box, main, edit, git, commit, squash } = joinedByCommand();
  for (const checkout of [a, b]) edit(checkout, 20, checkout);
  expect(box.json(a, "news", "--as", "auth").text).toContain("Merge conflict ahead with db");
  commit(b);
  if (way !== "fast-forward") {
    edit(main, 2, "the main line has moved on");
    commit(main);
  }
  if (way === "squash") squash("b");
  else git(main, "merge", "--no-edit", "b");
  const landed = git(main, "rev-parse", "HEAD");
  edit(main, 35, "and goes on");
  commit(main);
  box.json(b, "leave", "--as", "db");
  git(main, "worktree", "remove", b);
  git(main, "branch", "-D", "b");

  const { text } = box.json(a, "news", "--as", "auth");
  expect(text).toContain("Merge conflict ahead with main");
  expect(text).toMatch(new RegExp(`Landed: ${landed.slice(0, 8)} ".+", the work of db\\.`));
  expect(text).toContain("app.txt: you changed line 20; main changed line 20");
  expect(text).not.toContain("gone away");
  expect(box.json(a, "news", "--as", "auth").text).toBe("");
  expect(box.json(a, "overlaps").overlaps).toMatchObject([
    { sessions: ["[main]", "auth"], conflict: true, live: false, sides: { "[main]": { kind: "main", session: "db" } } },
  ]);
  expect(box.khala(a, ["overlaps", "--here", "--exit-code"]).status).toBe(0);
  expect(box.khala(a, ["overlaps", "--all", "--exit-code"]).status).toBe(1);
});

test.each(["squash", "fast-forward"])("work that landed by %s before any check is known by its branch", (way) => {
  const { a, b, box, main, edit, git, commit, squash } = joinedByCommand();
  for (const checkout of [a, b]) edit(checkout, 20, checkout);
  commit(b);
  if (way === "squash") squash("b");
  else git(main, "merge", "b");
  const late = box.worktree(main, "late");
  box.json(late, "join", "late");
  expect(box.json(a, "news", "--as", "auth").text).toContain("the work of db.");
  expect(box.json(b, "news", "--as", "db").text).not.toContain("conflict");
});

test("a lone session hears of the remote's main line once it is fetched, and Khala never fetches", async () => {
  const { box, main, edit, git, commit } = repository();
  const clone = box.folder("clone");
  git(main, "clone", "-q", main, clone);
  const auth = session(clone, "auth");
  edit(clone, 20, "auth");
  commit(clone);
  edit(main, 20, "upstream");
  commit(main);
  expect(await auth.afterCheck()).toBeUndefined();
  git(clone, "fetch");
  auth.ran("git fetch");
  const { context } = await auth.hears();
  expect(context).toContain("Merge conflict ahead with origin/main");
  expect(context).toContain('by "test"');
});

test("khala news checks for a lone session only when it is behind", () => {
  const { box, main, edit, git, commit } = repository();
  const clone = box.folder("clone");
  git(main, "clone", "-q", main, clone);
  box.json(clone, "join", "auth");
  for (const checkout of [main, clone]) edit(checkout, 20, checkout);
  commit(main);
  expect(box.json(clone, "news", "--as", "auth").text).toBe("");
  git(clone, "fetch");
  expect(box.json(clone, "news", "--as", "auth").text).toContain("Merge conflict ahead with origin/main");
});

test("the same conflict with the local and the remote main line is listed once, and a clean merge not at all", () => {
  const { a, box, main, edit, git, commit } = joinedByCommand();
  edit(a, 20, "a");
  edit(a, 1, "a", "other.txt");
  edit(main, 20, "main");
  commit(main);
  git(main, "update-ref", "refs/remotes/origin/main", "main");
  edit(main, 30, "not pushed yet", "other.txt");
  commit(main);
  expect(box.json(a, "overlaps").overlaps).toMatchObject([{ path: "app.txt", sessions: ["[main]", "auth"] }]);
});

test.each(["dev", "production"])(
  "a main line named %s is still compared once the main checkout has left it",
  (name) => {
    const box = sandbox();
    const root = box.repo("project", { "app.txt": "one\n" });
    box.git(root, "branch", "-m", name);
    const side = box.worktree(root, "side");
    box.write(root, { "app.txt": "landed\n" });
    box.git(root, "commit", "-am", "Landed");
    box.git(root, "switch", "-c", "elsewhere", "HEAD~1");
    box.write(side, { "app.txt": "mine\n" });
    box.json(side, "join", "auth");
    expect(box.json(side, "overlaps").overlaps).toMatchObject([{ sessions: [`[${name}]`, "auth"], conflict: true }]);
  },
);

test("a branch that goes on after its squash conflicts where git says so, and can be resolved", () => {
  const { a, box, edit, git, commit, squash } = joinedByCommand();
  edit(a, 5, "first");
  edit(a, 5, "first", "other.txt");
  commit(a);
  squash("a");
  edit(a, 30, "elsewhere");
  expect(box.json(a, "overlaps").overlaps).toEqual([]);
  edit(a, 5, "second");
  expect(box.json(a, "overlaps").overlaps).toMatchObject([
    { path: "app.txt", sessions: ["[main]", "auth"], conflict: true, lines: { auth: [[5, 5]] } },
  ]);
  const { folder } = box.json(a, "resolve", "--as", "auth");
  box.write(folder, { "app.txt": readFileSync(join(a, "app.txt")) });
  expect(box.json(a, "resolve", "--done", "--as", "auth").conflicts).toEqual([]);
  commit(a);
  expect(box.json(a, "merge", "main")).toMatchObject({ resolved: ["app.txt"], conflicts: [] });
  git(a, "commit", "--no-edit");
  expect(box.json(a, "overlaps").overlaps).toEqual([]);
});

test("a rebase is not offered for a resolved clash of numbers, at which it would not stop", () => {
  const { a, b, box, main, git, commit } = joinedByCommand();
  box.write(a, { "migrations/001_users.sql": "users\n" });
  box.write(b, { "migrations/001_tags.sql": "tags\n" });
  const { folder } = box.json(a, "resolve", "--as", "auth");
  git(folder, "mv", "migrations/001_users.sql", "migrations/002_users.sql");
  box.json(a, "resolve", "--done", "--as", "auth");
  commit(b);
  git(main, "merge", "-q", "b");
  expect(box.json(a, "news", "--as", "auth").text).toContain("`khala merge main`, since a rebase does not stop");
});
