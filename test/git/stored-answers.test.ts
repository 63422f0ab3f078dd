import { chmodSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { requireProgram, sandbox } from "../support/fixture.ts";

/** Commands in a worktree of a project that Khala has used, with a git that records its calls. */
function inWorktree(context) {
  const box = sandbox();
  const root = box.repo();
  const side = box.worktree(root, "side");
  box.json(root, "log", "Start", "--as", "a");
  const [bin, calls] = [box.folder("bin"), join(box.dir, "calls")];
  box.write(bin, { git: `#!/bin/sh\necho "$*" >>'${calls}'\nexec '${requireProgram(context, "git")}' "$@"\n` });
  chmodSync(join(bin, "git"), 0o755);
  let count = 0;
  const share = (cwd = side, PATH = bin) => {
    rmSync(calls, { force: true });
    const { stdout, stderr } = box.khala(cwd, ["share", `Fact ${count++}`, "Plain words.", "--as", "a", "--json"], {
      env: { PATH },
    });
    expect(stderr).toBe("");
    const meta = readFileSync(join(root, ".khala/insights.md"), "utf8")
      .split("\n")
      .findLast((line) => line.includes(JSON.parse(stdout).id));
    return { meta, askedGit: existsSync(calls) };
  };
  return { box, root, side, share };
}

test("a process asks git nothing that an earlier one asked, until the answer may have changed", (context) => {
  const { box, side, share } = inWorktree(context);
  expect([share().askedGit, share().askedGit]).toEqual([true, false]);
  box.git(side, "switch", "-c", "other");
  expect(share().meta).toContain('"branch":"other"');
  box.git(side, "commit", "--allow-empty", "-m", "More");
  expect(share().meta).toContain(box.git(side, "rev-parse", "--short", "HEAD"));
});

test("a worktree that is moved, or made anew for another repository, is asked about again", (context) => {
  const { box, root, side, share } = inWorktree(context);
  share();
  const moved = join(box.dir, "moved");
  box.git(root, "worktree", "move", side, moved);
  expect(share(moved).meta).toContain('"branch":"side"');
  const other = box.repo("other");
  expect(box.worktree(other, "side")).toBe(side);
  box.json(side, "log", "Elsewhere", "--as", "a");
  expect(readFileSync(join(other, ".khala/stream.jsonl"), "utf8")).toContain("Elsewhere");
});

test("a process without git, and a damaged file, leave nothing wrong behind", (context) => {
  const { box, root, side, share } = inWorktree(context);
  share(side, box.folder("no-programs"));
  expect(share().meta).toContain('"branch":"side"');
  for (const damage of ["[[", "{}", "[null,[1]]"]) {
    writeFileSync(join(root, ".git/khala/git-answers.json"), damage);
    expect(share().meta).toContain('"branch":"side"');
  }
});
