import { spawnSync } from "node:child_process";
import { chmodSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { BIN } from "../support/sandbox.ts";
import { repository } from "./repository.ts";
import { joinedByCommand } from "./sessions.ts";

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
  expect(box.khala(main, ["overlaps", "--exit-code"])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("app.txt    conflict  both edit  [b] (db, finished) 20 / auth 20\n"),
  });
  expect(box.khala(main, ["overlaps", "--exit-code", "--all"]).status).toBe(1);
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

test("what is left of a worktree inside the main checkout does not pass for it", () => {
  const { a, box, main, git, edit } = repository();
  const inner = join(main, "inner");
  git(main, "worktree", "add", "-q", inner);
  box.json(inner, "join", "db");
  box.json(a, "join", "auth");
  rmSync(join(inner, ".git"));
  for (const checkout of [a, main]) edit(checkout, 20, checkout);
  expect(box.json(a, "overlaps")).toMatchObject({
    overlaps: [{ sessions: ["[main]", "auth"], live: false }],
    skipped: [{ checkout: inner, reason: "it is no longer a checkout" }],
  });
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
