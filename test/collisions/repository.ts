import { readFileSync } from "node:fs";
import { join } from "node:path";
import { sandbox } from "../support/fixture.ts";

export const numbered = (count: number, word = "line") =>
  Array.from({ length: count }, (_, index) => `${word} ${index + 1}\n`).join("");

/** A repository with two worktrees, `a` and `b`, and short ways to change them. */
export function repository(files: Record<string, string | Buffer> = {}) {
  const box = sandbox();
  const main = box.repo("project", { "app.txt": numbered(40), "other.txt": numbered(40, "other"), ...files });
  return {
    box,
    main,
    a: box.worktree(main, "a"),
    b: box.worktree(main, "b"),
    git: box.git.bind(box),
    /** Replaces one line, counted from 1. */
    edit(checkout: string, line: number, text: string, file = "app.txt") {
      const lines = readFileSync(join(checkout, file), "utf8").split("\n");
      box.write(checkout, { [file]: lines.with(line - 1, text).join("\n") });
    },
    commit(checkout: string) {
      box.git(checkout, "add", "-A");
      box.git(checkout, "commit", "-q", "-m", `Work in ${checkout}`);
    },
    squash(branch: string) {
      box.git(main, "merge", "--squash", branch);
      box.git(main, "commit", "-q", "-m", "Squashed");
    },
  };
}
