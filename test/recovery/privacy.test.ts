import { chmodSync, existsSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { locate } from "../../src/git/locate.ts";
import { storeChecks } from "../../src/recovery/health.ts";
import { Project } from "../../src/store/project.ts";
import { sandbox } from "../support/fixture.ts";
import { block, byHand, project } from "./project.ts";

const forOthers = (path) => statSync(path).mode & 0o077;

test.each([["insights"], ["join", "a"], ["log", "Line", "--as", "a"]])(
  "after %s, git stages nothing of a store that was made by hand",
  (...args) => {
    const box = sandbox();
    const root = box.repo();
    const tree = box.worktree(root, "topic");
    for (const checkout of [root, tree]) byHand(checkout, "insights.md", block("Login", "DB_PASSWORD=swordfish"));
    box.json(root, ...args);
    for (const checkout of [root, tree]) expect(box.git(checkout, "status", "--porcelain")).toBe("");
  },
);

test("a store that git tracks is left alone and named, until git no longer tracks it", () => {
  const box = sandbox();
  const root = box.repo();
  byHand(root, "insights.md", block("Shipped"));
  box.git(root, "add", "-A");
  box.git(root, "commit", "-qm", "Notes");
  const tree = box.worktree(root, "topic");
  box.json(root, "join", "a");
  expect([root, tree].map((checkout) => existsSync(join(checkout, ".khala/.gitignore")))).toEqual([false, false]);
  expect(storeChecks(new Project(locate(root)))).toMatchObject(
    [root, tree].map((checkout) => ({ status: "warn", message: expect.stringContaining(join(checkout, ".khala")) })),
  );
  box.git(root, "rm", "-rq", "--cached", ".khala");
  box.json(root, "stream");
  expect(existsSync(join(root, ".khala/.gitignore"))).toBe(true);
});

test("a folder that KHALA_DIR names may hold other files, so git is not told to ignore it", () => {
  const box = sandbox();
  const root = box.repo();
  box.write(root, { "notes/plan.md": "Mine.\n" });
  expect(box.khala(root, ["join", "a"], { env: { KHALA_DIR: join(root, "notes") } }).status).toBe(0);
  expect(existsSync(join(root, "notes/.gitignore"))).toBe(false);
});

test.each([
  [".khala", 0o700],
  [".khala/insights.md", 0o600],
  [".khala/stream.jsonl", 0o600],
])("closing %s closes the state folder and the backup, and a restore keeps them closed", (path, mode) => {
  const p = project();
  p.share("Private");
  const copies = ["", "spare/insights.md", "spare/stream.jsonl"].map((name) => join(p.root, ".git/khala", name));
  for (const copy of copies) chmodSync(copy, statSync(copy).isFile() ? 0o644 : 0o755);
  p.titles();
  expect(copies.map(forOthers)).toEqual([0o055, 0o044, 0o044]);

  chmodSync(join(p.root, path), mode);
  p.titles();
  expect(copies.map(forOthers)).toEqual([0, 0, 0]);
  rmSync(join(p.root, ".khala"), { recursive: true });
  p.json("restore");
  expect([...copies, p.insights, p.stream].map(forOthers)).toEqual([0, 0, 0, 0, 0]);
});

test("the first backup of a closed store is closed", () => {
  const box = sandbox();
  const root = box.repo();
  byHand(root, "insights.md", block("Private"));
  chmodSync(join(root, ".khala"), 0o700);
  box.json(root, "log", "Line", "--as", "a");
  const copies = ["", "spare/insights.md", "spare/stream.jsonl"].map((name) => join(root, ".git/khala", name));
  expect(copies.map(forOthers)).toEqual([0, 0, 0]);
});
