import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Sandbox } from "../test/support/sandbox.ts";

export const FILES = 50_000;
export const LIVE = 10;
export const OLD = 30;
const DAY = 24 * 60 * 60_000;

export const nameOf = (file: number): string => `src/part-${file % 1000}/file-${file}.ts`;
export const textOf = (file: number, middle = "base"): string =>
  Array.from({ length: 30 }, (_, line) => `// ${file} ${line === 15 ? middle : line}\n`).join("");

/** Returns the worktrees for the sessions, unchanged. Making them takes minutes, so a folder that has them is reused. */
export function largeProject(box: Sandbox, folder: string): string[] {
  const [main, done] = [join(folder, "main"), join(folder, "complete")];
  const checkouts = Array.from({ length: LIVE }, (_, n) => join(folder, `s${n}`));
  if (!existsSync(done)) {
    mkdirSync(main, { recursive: true });
    for (let file = 0; file < FILES; file++) box.write(main, { [nameOf(file)]: textOf(file) });
    box.git(main, "init", "-q", "-b", "main");
    box.git(main, "config", "gc.auto", "0");
    box.git(main, "add", "-A");
    commit(box, main, 40);
    box.git(main, "repack", "-adq", "--window=0");
    addOldWorktrees(box, main, folder);
    for (const checkout of checkouts) box.git(main, "worktree", "add", "-q", checkout);
    writeFileSync(done, "");
  }
  for (const checkout of checkouts) box.git(checkout, "reset", "-q", "--hard");
  for (const state of [".khala", ".git/khala"]) rmSync(join(main, state), { recursive: true, force: true });
  return checkouts;
}

/** Each is cut from another commit of the main line and has one of its own. Every other one is from the past week. */
function addOldWorktrees(box: Sandbox, main: string, folder: string): void {
  const checkouts = Array.from({ length: OLD }, (_, n) => join(folder, `old${n}`));
  for (const [n, checkout] of checkouts.entries()) {
    box.write(main, { [`notes/${n}.txt`]: `${n}\n` });
    box.git(main, "add", "notes");
    commit(box, main, 39);
    box.git(main, "worktree", "add", "-q", "--no-checkout", checkout);
    // Links save 6 GB. Git looks at each file all the same.
    execFileSync("cp", ["-al", "src", "notes", checkout], { cwd: main });
  }
  for (const [n, checkout] of checkouts.entries()) {
    const days = n % 2 === 0 ? 2 : 20;
    box.git(checkout, "reset", "-q", "--refresh");
    rmSync(join(checkout, nameOf(40_000 + n)));
    box.write(checkout, { [nameOf(40_000 + n)]: textOf(40_000 + n, "old") });
    box.git(checkout, "add", nameOf(40_000 + n));
    commit(box, checkout, days);
    utimesSync(join(checkout, ".git"), new Date(), new Date(Date.now() - days * DAY));
  }
  box.git(main, "status");
}

function commit({ env }: Sandbox, cwd: string, daysAgo: number): void {
  const GIT_COMMITTER_DATE = new Date(Date.now() - daysAgo * DAY).toISOString();
  execFileSync("git", ["commit", "-qm", "Work"], { cwd, env: { ...env, GIT_COMMITTER_DATE } });
}
