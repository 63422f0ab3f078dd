import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { KhalaError } from "../errors.ts";
import { readText, replaceFile } from "../store/files.ts";
import { type GitOptions, linesOf } from "./run.ts";
import type { Scratch } from "./scratch.ts";

export interface MergeConflict {
  /** Git's name for it, such as "contents" or "modify/delete". */
  readonly fault: string;
  readonly paths: string[];
}

type Trees = [base: string, ours: string, theirs: string];

/** The fields that `git merge-tree` prints, the merged tree first. The `.gitattributes` files of `checkout` apply. */
export async function runMergeTree(
  scratch: Scratch,
  [base, ...trees]: Trees,
  checkout: string | undefined,
  format: "--name-only" | "--no-messages",
  encoding: GitOptions["encoding"] = "utf8",
): Promise<string[]> {
  const parent = await scratch.commit(base);
  const commits = await Promise.all(trees.map((tree) => scratch.commit(tree, parent)));
  copyAttributes(scratch);
  // Git reads attributes only from a work tree that it runs in. It writes nothing there.
  const where = checkout && existsSync(checkout) ? ["-C", checkout, "--work-tree=."] : [];
  const args = [...where, "-c", "core.fsync=none", "merge-tree", "--write-tree", "-z", format, ...commits];
  const fields = (await scratch.git(args, { mayDiffer: true, encoding })).split("\0");
  // Git also exits with 1 where it could not merge at all.
  if (!/^[0-9a-f]{40,}$/.test(fields[0] ?? "")) throw new KhalaError("unavailable", "git merge-tree gave no result");
  return fields;
}

/** What git stops at when it merges two trees on `base`. */
export async function mergeConflicts(
  scratch: Scratch,
  trees: Trees,
  checkout: string | undefined,
): Promise<MergeConflict[]> {
  const fields = await runMergeTree(scratch, trees, checkout, "--name-only");
  // After the tree and the conflicted files come the messages: a count, as many paths, a type and a sentence.
  const conflicts = [];
  for (let at = fields.indexOf("") + 1; Number(fields[at]) > 0; at += Number(fields[at]) + 3) {
    const end = at + 1 + Number(fields[at]);
    const fault = /^CONFLICT ?\((.*)\)/.exec(fields[end] ?? "")?.[1];
    if (fault) conflicts.push({ fault, paths: fields.slice(at + 1, end) });
  }
  return conflicts;
}

/** Another merge may be reading the copy, so it is replaced whole, and only when the project's has changed. */
function copyAttributes({ commonDir, dir }: Scratch): void {
  const [from, to] = [join(commonDir, "info/attributes"), join(dir, "info/attributes")];
  const wanted = existsSync(from) ? readFileSync(from) : "";
  if (wanted.toString() !== (readText(to) ?? "") && existsSync(dir)) replaceFile(to, wanted);
}

/** Those of the ids that were pruned, or that a partial clone has not fetched. */
export async function missingObjects(scratch: Scratch, ids: readonly string[]): Promise<Set<string>> {
  const input = ids.flatMap((id) => (/^0+$/.test(id) ? [] : `${id}\n`)).join("");
  const lines = input ? linesOf(await scratch.git(["cat-file", "--batch-check"], { input })) : [];
  return new Set(lines.flatMap((line) => /^(\w+) missing$/.exec(line)?.[1] ?? []));
}
