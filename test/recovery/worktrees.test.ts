import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../support/sandbox.ts";
import { block, byHand, line, project, SOON, server, titlesOf } from "./project.ts";

function withWorktree() {
  const p = project();
  return { ...p, tree: p.box.worktree(p.root, "topic") };
}

test("a writer by hand in a worktree reaches a reader in the main checkout, once, however many readers race", async () => {
  const p = withWorktree();
  byHand(p.tree, "insights.md", block("From the worktree", "DB_PASSWORD=swordfish"));
  byHand(p.tree, "stream.jsonl", line("From the worktree"));
  await Promise.all(Array.from({ length: 6 }, () => once(p.box.start(p.root, ["insights"]), "close")));
  expect(p.news().insights).toMatchObject([{ session: "hand", branch: "topic", body: "DB_PASSWORD=[redacted]" }]);

  const own = join(p.tree, ".khala/insights.md");
  writeFileSync(own, `# Notes\n\n${readFileSync(own)}${block("Second")}`.replaceAll("\n", "\r\n"));
  expect(titlesOf(p.news())).toEqual(["Second"]);
  for (const path of [p.insights, p.stream])
    expect(readFileSync(path, "utf8").match(/From the worktree/g)).toHaveLength(1);
  expect(p.holders("swordfish")).toEqual([own]);
});

test("what was taken in does not come back unasked from the worktree", () => {
  const p = withWorktree();
  byHand(p.tree, "insights.md", block("Taken"));
  p.news();
  p.box.git(p.root, "clean", "-fdx");
  writeFileSync(join(p.tree, ".khala/insights.md"), block("New") + block("Taken"));
  expect(p.titles()).toEqual(["New"]);
});

test("a server takes entries in while every session is idle, so they outlive the worktree", async () => {
  const p = withWorktree();
  await server(p, "idle");
  byHand(p.tree, "insights.md", block("Saved"));
  await expect.poll(() => existsSync(p.insights) && readFileSync(p.insights, "utf8"), SOON).toContain("Saved");
});

test("a copy of the store, or a link to it, adds no duplicates", () => {
  const p = withWorktree();
  p.share("Shared");
  byHand(p.root, "insights.md", block("By hand"));
  cpSync(join(p.root, ".khala"), join(p.tree, ".khala"), { recursive: true });
  symlinkSync(join(p.root, ".khala"), join(p.box.worktree(p.root, "linked"), ".khala"));
  const before = [readFileSync(p.insights), readFileSync(p.stream)];
  p.news();
  expect([readFileSync(p.insights), readFileSync(p.stream)]).toEqual(before);
});

test("a worktree's store that git tracks is left alone", () => {
  const p = withWorktree();
  byHand(p.tree, "insights.md", block("Shipped by a branch"));
  p.box.git(p.tree, "add", ".khala");
  expect(p.titles()).toEqual([]);
});

test("the commands in the protocol's page work from a worktree", () => {
  const p = withWorktree();
  p.share("From Khala");
  const page = readFileSync(join(ROOT, "docs/protocol.md"), "utf8");
  const script = [...page.matchAll(/```sh\n(.*?)```/gs)].map(([, commands]) => commands).join("");
  expect(execFileSync("sh", ["-ec", script], { cwd: p.tree, env: p.box.env, encoding: "utf8" })).toContain(
    "From Khala",
  );
  expect(p.news().insights).toMatchObject([{ session: "writer" }, { session: "auth" }]);
  expect(p.json("stream")).toMatchObject({ stream: { 2: { s: "auth" } }, unreadable: [] });
  expect(existsSync(join(p.tree, ".khala"))).toBe(false);
});
