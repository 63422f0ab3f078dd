import { readFileSync, writeFileSync } from "node:fs";
import { runMergeTree } from "./merge-tree.ts";
import { parseStages, type Stages, type TreeEntry } from "./objects.ts";
import { type Git, linesOf } from "./run.ts";
import type { Scratch } from "./scratch.ts";

/** Lines that git could not merge. */
export interface Conflict {
  readonly base: string;
  readonly ours: string;
  readonly theirs: string;
}

/** A piece of a merged text: merged lines, or a conflict. */
export type Chunk = string | Conflict;

/** What git makes of two sides by itself. */
export interface Merge {
  /** What the second side is merged into. */
  readonly ours: string;
  /** Counts only at the paths that are not unmerged. */
  readonly tree: string;
  readonly unmerged: ReadonlyMap<string, Stages<TreeEntry>>;
}

/** Runs `git merge-file`, which leaves the result in the first file. True if that has conflicts. */
export async function mergeFiles(git: Git, args: readonly string[]): Promise<boolean> {
  return git(["merge-file", ...args]).then(
    () => false,
    (error) => {
      // The exit code is the number of conflicts, up to 127.
      if (error.cause?.code <= 127 && error.cause.code > 0) return true;
      throw error;
    },
  );
}

/** Git's merge of three versions of a text, as latin1. */
export function mergeTexts(scratch: Scratch, { base, ours, theirs }: Conflict): Promise<Chunk[]> {
  if (base === ours || ours === theirs) return Promise.resolve([theirs]);
  if (base === theirs) return Promise.resolve([ours]);
  // Markers longer than any line's run of their characters cannot be taken for content.
  const runs = [base, ours, theirs].flatMap((text) => text.match(/^[<|=>]{7,}/gm) ?? []);
  const size = runs.reduce((longest, run) => Math.max(longest, run.length), 7) + 1;
  return scratch.withIndex(async (temporary) => {
    const files = Object.entries({ ours, base, theirs }).map(([name, text]) => {
      writeFileSync(temporary + name, text, "latin1");
      return temporary + name;
    });
    await mergeFiles(scratch.git, ["--diff3", `--marker-size=${size}`, ...files]);
    const markers = new RegExp(`(?<![^\\n])[<|=>]{${size}}[^\\n]*\\n`);
    const parts = readFileSync(`${temporary}ours`, "latin1").split(markers);
    const chunks: Chunk[] = [parts[0] ?? ""];
    for (let at = 1; at < parts.length; at += 4) {
      const [ourPart = "", basePart = "", theirPart = "", after = ""] = parts.slice(at, at + 4);
      // Git ends each side of a conflict with a line break, even at the end of a file that has none.
      const isLast = at + 4 >= parts.length && after === "";
      const exact = (part: string, whole: string): string =>
        isLast && !whole.endsWith("\n") ? part.replace(/\r?\n$/, "") : part;
      chunks.push({ base: exact(basePart, base), ours: exact(ourPart, ours), theirs: exact(theirPart, theirs) }, after);
    }
    return chunks;
  });
}

/** Merges two trees as `git merge` would. `checkout` is where to find the attributes, such as `merge=union`. */
export async function mergeTrees(scratch: Scratch, trees: Conflict, checkout: string): Promise<Merge> {
  const [tree = "", ...records] = await runMergeTree(
    scratch,
    [trees.base, trees.ours, trees.theirs],
    checkout,
    "--no-messages",
    "latin1",
  );
  return { ours: trees.ours, tree, unmerged: parseStages(records.filter(Boolean)).unmerged };
}

/** The tree that git would merge `head` on, with a merge of the `others`. Undefined if they share no history. */
export function mergeBase(scratch: Scratch, head: string, others: readonly string[]): Promise<string | undefined> {
  const args = ["merge-base", "--all", head, ...others];
  return scratch.memo(["tree of", ...args], async () => {
    const [first, second] = linesOf(await scratch.projectGit(args, { mayDiffer: true }));
    if (!first) return undefined;
    const combine = second ? ["merge-tree", "--write-tree", first, second] : ["rev-parse", `${first}^{tree}`];
    return linesOf(await scratch.git(combine, { mayDiffer: true }))[0];
  });
}
