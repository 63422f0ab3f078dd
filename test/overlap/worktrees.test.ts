import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { Khala } from "../../src/library/khala.ts";
import { leavesAlone } from "../../src/overlap/looks.ts";
import { checkRound } from "../../src/session/collisions/checks.ts";
import { recordEdits } from "../../src/session/collisions/edits.ts";
import { knownOverlaps } from "../../src/session/collisions/overlaps.ts";
import { BIN } from "../support/sandbox.ts";
import { repository } from "./repository.ts";
import { session, streamOf } from "./sessions.ts";

test("both sessions hear once: the file, the lines, who, the task and the insight", async () => {
  const { a, b, edit } = repository();
  const [auth, db] = [session(a, "auth", "add the login page"), session(b, "db", "split the tables")];
  const writer = new Khala(b).as("db");
  writer.share({ title: "Rows carry a tenant", body: "Every query needs it.", paths: ["app.txt"] });
  writer.retract(writer.share({ title: "A wrong lead", body: "No.", paths: ["app.txt"] }).id, "Wrong.");
  auth.step();
  edit(b, 2, "more\nlines");
  edit(b, 21, "db");
  db.edited("app.txt");
  edit(a, 20, "auth");
  auth.edited("app.txt");

  const { context, notice } = await auth.hears();
  expect(context).toContain('db (branch b; task: "split the tables")');
  expect(context).toContain("- app.txt: you changed line 20; db changed line 21.");
  expect(context).toContain("> Rows carry a tenant: Every query needs it.");
  expect(context).not.toContain("A wrong lead");
  expect(notice).toBe("Khala: conflict with db in app.txt");
  expect(db.step().context).toContain("- app.txt: you changed line 21; auth changed line 20.");
  expect([await auth.afterCheck(), await db.afterCheck()]).toEqual([undefined, undefined]);
});

test("they hear again only of a new conflict", async () => {
  const { a, b, main, edit, commit, git } = repository();
  const [auth] = [session(a, "auth"), session(b, "db")];
  for (const checkout of [a, b]) edit(checkout, 20, checkout);
  expect(await auth.afterCheck()).toContain("you changed line 20");

  edit(a, 21, "grows");
  edit(a, 1, "moves\nit\ndown");
  expect(await auth.afterCheck()).toBeUndefined();
  commit(a);
  edit(main, 8, "the\nmain\nline\nmoves\non");
  commit(main);
  git(a, "rebase", "main");
  expect(await auth.afterCheck()).toBeUndefined();

  edit(b, 1, "another place");
  expect(await auth.afterCheck()).toContain("you changed lines 1-3, 26-27");
  git(b, "stash");
  expect(await auth.afterCheck()).toBeUndefined();
  git(b, "stash", "pop");
  expect(await auth.afterCheck()).toContain("Merge conflict ahead");
});

test("clean changes interrupt nobody, are listed, and get one stream line", async () => {
  const { a, b, edit } = repository();
  const [auth, db] = [session(a, "auth"), session(b, "db")];
  edit(a, 5, "auth");
  auth.edited("app.txt", "only-mine.txt");
  for (const line of [20, 21, 22]) {
    edit(b, line, "db");
    expect(db.edited("app.txt").context).toBeUndefined();
  }
  expect([await auth.afterCheck(), await db.afterCheck()]).toEqual([undefined, undefined]);
  expect((await new Khala(a).overlaps()).overlaps).toMatchObject([
    { path: "app.txt", sessions: ["auth", "db"], conflict: false, lines: { auth: [[5, 5]], db: [[20, 22]] } },
  ]);
  expect(streamOf(a, "shared")).toEqual(["db: Shared file modified: app.txt"]);
});

test("edits that no hook reported are found too, and many files are one warning", async () => {
  const { a, b, box } = repository();
  const [auth] = [session(a, "auth"), session(b, "db")];
  const files = (text) => Object.fromEntries(Array.from({ length: 300 }, (_, n) => [`new/${n}.txt`, text]));
  box.write(a, files("a\n"));
  box.write(b, files("b\n"));
  const { context } = await auth.hears();
  expect(context).toContain("295 more files");
  expect(context.length).toBeLessThan(1000);
});

test("in a shared checkout only the session that edited the file is warned", async () => {
  const { a, b, edit } = repository();
  const [auth, docs, db] = [session(a, "auth"), session(a, "docs"), session(b, "db")];
  for (const checkout of [a, b]) edit(checkout, 20, checkout);
  auth.edited("app.txt");
  expect(await docs.afterCheck()).toBeUndefined();
  expect(db.step().context).not.toContain("docs");
  expect(auth.step().context).toContain("Merge conflict ahead with db");
});

test("a subagent at work hears of it, and so does its parent", async () => {
  const { a, b, edit } = repository();
  const [auth] = [session(a, "auth"), session(b, "db")];
  auth.step({}, "helper");
  for (const checkout of [a, b]) edit(checkout, 20, checkout);
  await new Khala(a).overlaps();
  expect(auth.step({}, "helper").context).toContain("Merge conflict ahead");
  expect(auth.step().context).toContain("Merge conflict ahead");
});

test("idle sessions start no checks, and the copies go with the last but one", async () => {
  const { a, b, main, edit } = repository();
  const [auth, db] = [session(a, "auth"), session(b, "db")];
  for (const checkout of [a, b]) edit(checkout, 20, checkout);
  await auth.hears();
  const home = join(main, ".git/khala/overlap");
  const scratch = join(
    home,
    readdirSync(home).find((name) => name.startsWith("scratch")),
  );
  const rests = async () => {
    const before = statSync(scratch).mtimeMs;
    await sleep(12_000);
    return statSync(scratch).mtimeMs === before;
  };
  await expect.poll(rests, { timeout: 90_000 }).toBe(true);
  await db.hub.close();
  await auth.hub.close();
  expect(existsSync(home)).toBe(false);
});

test("in the middle of a rebase news goes on, and the conflict is not told twice", async () => {
  const { a, b, main, edit, commit, git } = repository();
  const [auth] = [session(a, "auth"), session(b, "db")];
  for (const checkout of [a, b, main]) edit(checkout, 20, checkout);
  for (const checkout of [b, main]) commit(checkout);
  expect(await auth.afterCheck()).toContain("Merge conflict ahead");
  expect(() => git(b, "rebase", "main")).toThrow();
  new Khala(b).as("db").share({ title: "Still here", body: "News flows." });
  expect(await auth.afterCheck()).toContain("Still here");
  expect((await new Khala(a).overlaps()).skipped).toEqual([{ checkout: b, reason: "a rebase is in progress" }]);
  git(b, "rebase", "--abort");
  expect(await auth.afterCheck()).toBeUndefined();
});

function joinedByCommand() {
  const repo = repository();
  repo.box.json(repo.a, "join", "auth", "add the login page");
  repo.box.json(repo.b, "join", "db");
  return repo;
}

test("khala overlaps prints a table, and has an exit code", () => {
  const { a, b, box, main, edit } = joinedByCommand();
  expect(box.khala(main, ["overlaps", "--exit-code"])).toMatchObject({ status: 0, stdout: "No overlaps.\n" });
  edit(a, 1, "a", "other.txt");
  edit(b, 9, "b", "other.txt");
  expect(box.khala(main, ["overlaps", "--exit-code"]).status).toBe(0);
  for (const checkout of [a, b]) edit(checkout, 20, checkout);
  expect(box.khala(main, ["overlaps"])).toMatchObject({
    status: 0,
    stdout: `FILE       MERGE     KIND       SESSIONS AND LINES
app.txt    conflict  both edit  auth 20 / db 20
other.txt  clean     both edit  auth 1 / db 9
`,
  });
  expect(box.khala(main, ["overlaps", "--exit-code"]).status).toBe(1);
  expect(box.khala(main, ["overlaps", "--exit-code", "--here"]).status).toBe(0);
  box.json(b, "leave", "--as", "db");
  expect(box.json(main, "overlaps").overlaps).toEqual([]);
  expect(box.json(main, "overlaps", "--all").overlaps[0].sessions).toEqual(["[b]", "auth"]);
});

test.each([[["-a"]], [["app.txt"]]])("a pre-commit hook stops git commit %s only for a conflict", (args) => {
  const { a, b, box, main, edit } = joinedByCommand();
  box.write(main, { ".git/hooks/pre-commit": '#!/bin/sh\nexec "$NODE" "$KHALA" overlaps --here --exit-code\n' });
  chmodSync(join(main, ".git/hooks/pre-commit"), 0o755);
  const env = { ...box.env, NODE: process.execPath, KHALA: BIN };
  const commit = () => spawnSync("git", ["commit", "-m", "Work", ...args], { cwd: a, env, encoding: "utf8" });
  for (const checkout of [a, b]) edit(checkout, 20, checkout);
  expect(commit()).toMatchObject({ status: 1, stderr: expect.stringContaining("conflict") });
  edit(b, 20, "line 20");
  expect(commit().status).toBe(0);
});

test("a session with only the command line hears through khala news", () => {
  const { a, b, box, edit } = joinedByCommand();
  for (const checkout of [a, b]) edit(checkout, 20, checkout);
  expect(box.json(b, "news", "--as", "db").text).toContain('auth (branch a; task: "add the login page")');
  expect(box.json(b, "news", "--as", "db").text).toBe("");
  expect(box.json(a, "news", "--as", "auth").text).toContain("Merge conflict ahead with db");
});

test("khala news misses no conflict that came just after a check", async () => {
  const { a, b, box, edit } = joinedByCommand();
  await new Khala(a).overlaps();
  for (const checkout of [a, b]) edit(checkout, 20, checkout);
  expect(box.json(b, "news", "--as", "db").text).toContain("Merge conflict ahead with auth");
});

test("khala news starts no check for a session whose hooks do", async () => {
  const { a, b, box, main } = repository();
  session(a, "auth");
  session(b, "db");
  // The servers are in this process, so none of their timers can fire before the next line has ended.
  box.json(a, "news", "--as", "auth");
  expect(existsSync(join(main, ".git/khala/overlap"))).toBe(false);
});

describe("a session in the main checkout, on the main line", () => {
  function setUp() {
    const repo = repository();
    repo.edit(repo.main, 30, "before it joined");
    repo.commit(repo.main);
    repo.box.json(repo.main, "join", "lead");
    repo.box.json(repo.a, "join", "auth");
    for (const line of [5, 10, 20, 30]) repo.edit(repo.a, line, "auth");
    const conflicts = () =>
      repo.box.json(repo.a, "overlaps").overlaps.flatMap(({ conflict, lines }) => (conflict ? lines.lead : []));
    return { ...repo, conflicts };
  }

  test("answers for its commits, also past a stash, but not for earlier ones", () => {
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

  test.each(["squash", "fast-forward"])("does not answer for a %s of another's branch", (way) => {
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
});

test("khala overlaps leaves no copy of a lone session's files", () => {
  const { a, box, main } = repository();
  box.json(a, "join", "auth");
  box.write(a, { "notes.txt": "private" });
  expect(box.json(a, "overlaps").changes).toEqual([{ session: "auth", paths: ["notes.txt"] }]);
  expect(readdirSync(join(main, ".git/khala/overlap")).sort()).toEqual([".gitignore", "findings.json"]);
});

test("several runs of khala overlaps --all at once each find the conflict, and leave nothing", async () => {
  const { a, b, box, main, edit } = repository();
  for (const checkout of [a, b]) edit(checkout, 20, checkout);
  const runs = [a, b, main].map((cwd) => once(box.start(cwd, ["overlaps", "--all", "--exit-code"]), "exit"));
  expect((await Promise.all(runs)).map(([code]) => code)).toEqual([1, 1, 1]);
  expect(readdirSync(join(main, ".git/khala/overlap"))).toEqual([]);
});

test("a secret in a branch's name is in no warning, table or journal", async () => {
  const { a, b, box, main, git, edit } = repository();
  const secret = ["ghp", "Zx8Qw3Er7Ty1Ui5Op9As2Df6Gh0Jk4LmNb8V"].join("_");
  const [auth, db] = [session(a, "auth"), session(b, "db")];
  git(b, "switch", "-c", `fix/${secret}`);
  for (const checkout of [a, b]) edit(checkout, 20, checkout);
  const said = [await auth.afterCheck(), db.step().context];
  new Khala(b).as("db").leave();
  said.push(box.khala(a, ["overlaps", "--all"]).stdout);
  for (const text of said) expect(text).toContain("fix/");
  const folder = join(main, ".git/khala/sessions");
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  expect([...said, ...files.map((file) => readFileSync(join(file.parentPath, file.name)))].join()).not.toContain(
    secret,
  );
});

test("what is left of a worktree inside the main checkout does not pass for it", () => {
  const { a, box, main, git, edit } = repository();
  const inner = join(main, "inner");
  git(main, "worktree", "add", "-q", inner);
  box.json(inner, "join", "db");
  box.json(a, "join", "auth");
  rmSync(join(inner, ".git"));
  for (const checkout of [a, main]) edit(checkout, 20, checkout);
  expect(box.json(a, "overlaps")).toMatchObject({
    overlaps: [],
    skipped: [{ checkout: inner, reason: "it is no longer a checkout" }],
  });
});

test("a check does not bring back the state of a project that is being deleted", async () => {
  const { a, main } = joinedByCommand();
  const checking = checkRound(new Khala(a).project, [a], Date.now());
  rmSync(join(main, ".git/khala"), { recursive: true });
  await expect(checking).rejects.toThrow("ENOENT");
  expect(existsSync(join(main, ".git/khala"))).toBe(false);
});

test("an edit that needed no check of its own is taken in by the next one", async () => {
  const { a, b, main, edit } = joinedByCommand();
  const { project } = new Khala(a);
  const home = join(main, ".git/khala/overlap");
  await new Khala(a).overlaps();
  expect(leavesAlone(home, b, ["app.txt"])).toBe(true);
  expect(leavesAlone(home, b, ["app.txt", "new.txt"])).toBe(false);
  for (const checkout of [a, b]) edit(checkout, 20, checkout);
  expect(leavesAlone(home, b, ["app.txt"])).toBe(false);
  recordEdits(project, project.roster.live()[0], ["app.txt"], { at: Date.now(), checkout: a, head: null });
  await checkRound(project, [b], Date.now());
  expect(knownOverlaps(project).overlaps).toMatchObject([{ path: "app.txt", conflict: true }]);
  expect(leavesAlone(home, b, ["app.txt"])).toBe(false);
});

test("sessions with only spawned hooks are warned", async () => {
  const { a, b, box, edit } = repository();
  // The checks that hooks start outlive them, and may still be writing when the test ends.
  onTestFinished(() => vi.waitFor(() => box.remove(), 60_000));
  const hook = (cwd, payload) =>
    box.khala(cwd, ["hook", "claude"], { input: JSON.stringify({ session_id: cwd, cwd, ...payload }) }).stdout;
  const tools = (cwd, ...tool_calls) => hook(cwd, { hook_event_name: "PostToolBatch", tool_calls });
  for (const [cwd, name] of [
    [a, "auth"],
    [b, "db"],
  ]) {
    hook(cwd, { hook_event_name: "UserPromptExpansion", command_name: "khala", command_args: name });
  }
  for (const checkout of [a, b]) {
    edit(checkout, 20, checkout);
    tools(checkout, { tool_name: "Edit", tool_input: { file_path: "app.txt" }, tool_response: "Done" });
  }
  await expect.poll(() => tools(a), { timeout: 60_000 }).toContain("Merge conflict ahead with db");
});

test("without git on the PATH, overlaps says so and the rest goes on", () => {
  const { a, box } = joinedByCommand();
  const env = { PATH: box.folder("empty") };
  expect(box.khala(a, ["overlaps"], { env }).stderr).toContain("git is not on the PATH");
  box.khala(a, ["share", "Still works", "Without git.", "--as", "db"], { env });
  expect(box.khala(a, ["news", "--as", "auth"], { env }).stdout).toContain("Still works");
});

test("a session on another machine is listed by path only", () => {
  const { a, box, main, edit } = joinedByCommand();
  const remote = { name: "ui", machine: "laptop", author: "x", presence: "active", paths: ["app.txt"], expires: 9e15 };
  box.write(main, { ".git/khala/remote.json": JSON.stringify([remote]) });
  edit(a, 20, "a");
  expect(box.json(a, "overlaps").overlaps).toMatchObject([
    { path: "app.txt", sessions: ["auth", "ui@laptop"], conflict: null },
  ]);
});
