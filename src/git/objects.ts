import { writeFileSync } from "node:fs";
import { DELETED, editTree, GITLINK } from "./edit-tree.ts";
import type { Git } from "./run.ts";
import type { Scratch } from "./scratch.ts";

// File names and contents are latin1 here, one character for each byte, so that any encoding comes through whole.

/** A file in a tree or an index. */
export interface TreeEntry {
  readonly mode: string;
  readonly id: string;
}

/** A file with its content. A submodule's content is its commit's id. */
export interface Version {
  readonly mode: string;
  readonly content: string;
}

/** The base's, our and their side of a conflict. Null where that side has no such file. */
export type Stages<T> = readonly [base: T | null, ours: T | null, theirs: T | null];

export const BYTES = { encoding: "latin1" } as const;

export function toText(bytes: string): string {
  return Buffer.from(bytes, "latin1").toString();
}

export function toBytes(text: string): string {
  return Buffer.from(text).toString("latin1");
}

export function recordsOf(output: string): string[] {
  return output.split("\0").filter(Boolean);
}

/** Reads what `ls-files --stage` and `merge-tree` print. */
export function parseStages(records: readonly string[]): {
  merged: Map<string, TreeEntry>;
  unmerged: Map<string, Stages<TreeEntry>>;
} {
  const merged = new Map<string, TreeEntry>();
  const unmerged = new Map<string, [TreeEntry | null, TreeEntry | null, TreeEntry | null]>();
  for (const record of records) {
    const [, mode = "", id = "", stage, path = ""] = /^(\d+) (\w+) (\d)\t(.*)$/s.exec(record) ?? [];
    if (stage === "0") merged.set(path, { mode, id });
    else unmerged.set(path, (unmerged.get(path) ?? [null, null, null]).with(Number(stage) - 1, { mode, id }) as never);
  }
  return { merged, unmerged };
}

/** The entries that a tree has at these paths. */
export async function entriesAt(git: Git, tree: string, paths: readonly string[]): Promise<Map<string, TreeEntry>> {
  if (paths.length === 0) return new Map();
  const names = paths.map(toText);
  // Windows allows a command line 32,000 characters, and no system takes a name that is not text.
  const only = names.join(" ").length < 20_000 && !names.join().includes("\ufffd") ? names : [];
  const wanted = new Set(paths);
  const entries = new Map<string, TreeEntry>();
  for (const record of recordsOf(await git(["ls-tree", "-r", "-z", "--full-tree", tree, "--", ...only], BYTES))) {
    const [, mode = "", id = "", path = ""] = /^(\d+) \w+ (\w+)\t(.*)$/s.exec(record) ?? [];
    if (wanted.has(path)) entries.set(path, { mode, id });
  }
  return entries;
}

/** Reads these entries' contents with one run of git, and returns the way to look each up. */
export async function readVersions(
  git: Git,
  entries: Iterable<TreeEntry | null | undefined>,
): Promise<(entry: TreeEntry | null | undefined) => Version | null> {
  const ids = [...new Set([...entries].flatMap((entry) => (entry && entry.mode !== GITLINK ? entry.id : [])))];
  const output = ids.length > 0 ? await git(["cat-file", "--batch"], { ...BYTES, input: `${ids.join("\n")}\n` }) : "";
  const contents = new Map<string, string>();
  let at = 0;
  for (const id of ids) {
    const start = output.indexOf("\n", at) + 1;
    const size = Number(output.slice(at, start).split(" ")[2]);
    if (Number.isNaN(size)) throw new Error(`git no longer has the object ${id}`);
    contents.set(id, output.slice(start, start + size));
    at = start + size + 1;
  }
  return (entry) => (entry ? { mode: entry.mode, content: contents.get(entry.id) ?? entry.id } : null);
}

/** The files that a tree has at these paths. */
export async function versionsAt(git: Git, tree: string, paths: readonly string[]): Promise<Map<string, Version>> {
  const entries = await entriesAt(git, tree, paths);
  const versionOf = await readVersions(git, entries.values());
  return new Map([...entries].map(([path, entry]) => [path, versionOf(entry) as Version]));
}

/** Stores these contents wherever `git` keeps its objects, and returns the way to look each one's entry up. */
export function writeVersions(
  scratch: Scratch,
  git: Git,
  versions: Iterable<Version | null>,
): Promise<(version: Version | null) => TreeEntry | null> {
  const contents = [...new Set([...versions].flatMap((each) => (each && each.mode !== GITLINK ? each.content : [])))];
  return scratch.withIndex(async (temporary) => {
    for (const [index, content] of contents.entries()) writeFileSync(`${temporary}${index}`, content, "latin1");
    const input = contents.map((_, index) => `${temporary}${index}\n`).join("");
    const output = input && (await git(["hash-object", "-w", "--no-filters", "--stdin-paths"], { input }));
    const ids = new Map(output.split("\n").map((id, index) => [contents[index], id]));
    return (version) =>
      version && {
        mode: version.mode,
        id: (version.mode !== GITLINK && ids.get(version.content)) || version.content,
      };
  });
}

/** Replaces whatever an index has at each path: by an entry, by nothing, or by the stages of a conflict. */
export async function setEntries(
  scratch: Scratch,
  git: Git,
  entries: ReadonlyMap<string, TreeEntry | Stages<TreeEntry> | null>,
): Promise<void> {
  const none = "0".repeat(scratch.format === "sha1" ? 40 : 64);
  const removals = [...entries.keys()].map((path) => `0 ${none}\t${path}\0`);
  const additions = [...entries].flatMap(([path, value]) =>
    (value && "id" in value ? [value] : [null, ...(value ?? [])]).flatMap((entry, stage) =>
      entry ? `${entry.mode} ${entry.id} ${stage}\t${path}\0` : [],
    ),
  );
  await git(["update-index", "-z", "--index-info"], { ...BYTES, input: [...removals, ...additions].join("") });
}

/** Makes `git` work on another index. */
export function onIndex(git: Git, index: string): Git {
  return (args, options) => git(args, { ...options, env: { ...options?.env, GIT_INDEX_FILE: index } });
}

/** The tree that differs from `tree` at these paths. */
export function withEntries(
  scratch: Scratch,
  tree: string,
  entries: ReadonlyMap<string, TreeEntry | null>,
): Promise<string> {
  if (entries.size === 0) return Promise.resolve(tree);
  return editTree(
    scratch,
    tree,
    [...entries].map(([name, entry]) => ({ name, ...(entry ?? { mode: DELETED, id: "" }) })),
  );
}
