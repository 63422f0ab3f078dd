import { chmodSync, existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { checkedOut, commitOf } from "../../src/git/head.ts";
import { locate } from "../../src/git/locate.ts";
import { worktreesWithStore } from "../../src/git/worktrees.ts";
import { isAutoJoinOn } from "../../src/sessions/auto-join.ts";
import { Agent, PROCESS_KINDS } from "../support/agents.ts";
import { requireProgram, sandbox } from "../support/fixture.ts";
import { useRecentGit } from "../support/recent-git.ts";

function usePath(path) {
  vi.stubEnv("PATH", path);
  onTestFinished(() => void vi.unstubAllEnvs());
}

test.for(["files", "reftable"])("with refs in %s, every move of a checkout is seen at once", (format, context) => {
  const box = sandbox();
  if (format === "reftable") useRecentGit(context, box);
  usePath(box.env.PATH);
  const root = box.folder("project");
  box.env.GIT_DEFAULT_REF_FORMAT = format;
  box.git(root, "init", "-q", "-b", "main");
  expect(checkedOut(locate(root))).toEqual({ branch: "main", commit: null });
  box.git(root, "commit", "--allow-empty", "-m", "Start");
  expect(existsSync(join(root, ".git/reftable"))).toBe(format === "reftable");

  for (const [cwd, name] of [
    [root, "one"],
    [box.worktree(root, "side"), "two"],
  ]) {
    const branch = `deep/${name}`;
    for (const [expected, ...args] of [
      [branch, "switch", "-c", branch],
      [branch, "commit", "--allow-empty", "-m", "A"],
      [branch, "pack-refs", "--all"],
      [branch, "commit", "--allow-empty", "-m", "B"],
      [branch, "-c", "sequence.editor=echo break >", "rebase", "-i", "HEAD~1"],
      [branch, "rebase", "--abort"],
      [branch, "update-ref", `refs/heads/${branch}`, "HEAD~1"],
      [name, "branch", "-m", name],
      [null, "switch", "--detach"],
      [null, "commit", "--allow-empty", "-m", "C"],
    ]) {
      box.git(cwd, ...args);
      expect([args, checkedOut(locate(cwd))]).toEqual([
        args,
        { branch: expected, commit: box.git(cwd, "rev-parse", "HEAD") },
      ]);
    }
  }
  expect(["one", "one~1", "gone", "a\0b"].map((name) => commitOf(locate(root), name))).toEqual([
    box.git(root, "rev-parse", "one"),
    null,
    null,
    null,
  ]);
});

test("git is not started again while nothing changes", (context) => {
  const box = sandbox();
  const root = box.repo("project", { "deep/file": "" });
  const worktree = box.worktree(root, "a");
  const calls = join(box.dir, "calls");
  box.write(box.dir, { "bin/git": `#!/bin/sh\necho >> '${calls}'\nexec ${requireProgram(context, "git")} "$@"\n` });
  chmodSync(join(box.dir, "bin/git"), 0o755);
  usePath(join(box.dir, "bin"));
  const count = (...folders) => {
    for (const place of folders.map(locate))
      expect([checkedOut(place).commit, worktreesWithStore(place)]).toEqual([expect.any(String), []]);
    return readFileSync(calls, "utf8").length;
  };
  const first = count(root, root, worktree, worktree);
  box.write(worktree, { "new.txt": "" });
  box.git(worktree, "add", "-A");
  expect(count(root, worktree, join(root, "deep"))).toBe(first);
});

test("a git init, and worktrees that are added, moved and pruned, are noticed", () => {
  const box = sandbox();
  const root = box.folder("project");
  expect(locate(root).git).toBeUndefined();
  box.repo();
  const listed = () => worktreesWithStore(locate(root)).map(({ checkout }) => checkout);
  expect(listed()).toEqual([]);

  const [worktree, moved] = [box.worktree(root, "a"), join(box.dir, "moved\nhere")];
  box.write(worktree, { ".khala/insights.md": "" });
  expect(listed()).toEqual([worktree]);
  box.git(root, "worktree", "move", worktree, moved);
  expect([listed(), locate(moved).root]).toEqual([[moved], root]);
  rmSync(join(root, ".git/worktrees"), { recursive: true });
  expect(listed()).toEqual([]);
  expect(() => locate(moved)).toThrow(join(root, ".git/worktrees"));
});

test.each(PROCESS_KINDS)("with $kind, a session stays joined through a git init", async ({ spawned }) => {
  const box = sandbox();
  const root = box.folder("project");
  const early = new Agent(root, "id", { spawned });
  early.command("early");
  box.json(root, "auto", "on");
  box.repo();
  await early.tool("share", { title: "Under git now", body: "Detail." });
  expect(box.json(root, "insights").insights).toMatchObject([{ session: "early", branch: "main" }]);
  box.json(root, "join", "late");
  box.json(root, "share", "Seeds run first", "Detail.", "--as", "late");
  expect(early.step().context).toContain("Seeds run first");
  expect(box.json(root, "status").sessions).toMatchObject([{ name: "early", branch: "main" }, { name: "late" }]);
  expect(isAutoJoinOn(locate(root))).toBe(true);
});

test("state that a clone brings along is not taken for this machine's", () => {
  const box = sandbox();
  const root = box.repo("project", { ".khala/state/purged": "abcdefgh\n" });
  expect(existsSync(locate(root).state)).toBe(false);
});
