import { isDeepStrictEqual } from "node:util";
import { entriesAt, readVersions, type Stages, type Version } from "../../git/objects.ts";
import type { Scratch } from "../../git/scratch.ts";
import { digest } from "../../git/scratch.ts";
import { type Chunk, type Conflict, type Merge, mergeTexts } from "../../git/three-way.ts";

/** Set on a conflict that is not between the two sides: `ours` is their merged work, and `theirs` a resolution of it. */
export interface Clash {
  /** Who made that resolution. */
  readonly by: string;
  /** Who made others, which had already changed the file in `ours`. */
  readonly over: readonly string[];
}

export type FileConflict = Conflict & { readonly clash?: Clash };

/** What a merge has at one path. */
export type FileState =
  /** Null where the merge has no such file. */
  | { readonly kind: "merged"; readonly version: Version | null }
  /** A text with at least one conflict. */
  | { readonly kind: "text"; readonly mode: string; readonly chunks: readonly (string | FileConflict)[] }
  /** A conflict that markers cannot show: a deletion, a rename, a link or a binary file. */
  | { readonly kind: "whole"; readonly stages: Stages<Version>; readonly clash?: Clash };

export const ABSENT: FileState = { kind: "merged", version: null };

export function isText(version: Version | null): version is Version & { readonly mode: `100${string}` } {
  return version?.mode.startsWith("100") === true && !version.content.includes("\0");
}

export function isSame(a: Version | null, b: Version | null): boolean {
  return a?.mode === b?.mode && a?.content === b?.content;
}

export function conflictsIn(chunks: readonly Chunk[]): Conflict[] {
  return chunks.filter((chunk) => typeof chunk !== "string");
}

/** The text with each conflict decided for one side. */
export function sideOf(chunks: readonly Chunk[], side: keyof Conflict): string {
  return chunks.map((chunk) => (typeof chunk === "string" ? chunk : chunk[side])).join("");
}

/** Names a conflict by its two sides, whichever is merged into the other. */
export function keyOf({ ours, theirs }: Omit<Conflict, "base">): string {
  return digest([digest(ours), digest(theirs)].sort().join());
}

export function keysOf(state: FileState): string[] {
  if (state.kind !== "whole") return state.kind === "text" ? conflictsIn(state.chunks).map(keyOf) : [];
  const [, ours = "", theirs = ""] = state.stages.map((each) => (each ? `${each.mode} ${each.content}` : ""));
  return [keyOf({ ours, theirs })];
}

/** Undefined unless it is a text. */
export function asText(state: FileState): { mode: string; chunks: readonly Chunk[] } | undefined {
  if (state.kind !== "merged") return state.kind === "text" ? state : undefined;
  return isText(state.version) ? { mode: state.version.mode, chunks: [state.version.content] } : undefined;
}

export function fromChunks(mode: string, chunks: readonly Chunk[]): FileState {
  if (conflictsIn(chunks).length > 0) return { kind: "text", mode, chunks };
  return { kind: "merged", version: { mode, content: chunks.join("") } };
}

/** The state of a file at which git stopped. */
export async function conflictState(scratch: Scratch, stages: Stages<Version>): Promise<FileState> {
  const [base, ours, theirs] = stages;
  if (!isText(ours) || !isText(theirs) || (base && !isText(base))) return { kind: "whole", stages };
  const chunks = await mergeTexts(scratch, { base: base?.content ?? "", ours: ours.content, theirs: theirs.content });
  // Git had a reason other than the lines, such as an attribute that forbids merging them.
  if (conflictsIn(chunks).length === 0) return { kind: "whole", stages };
  return { kind: "text", mode: ours.mode === (base?.mode ?? "100644") ? theirs.mode : ours.mode, chunks };
}

export async function readStates(
  scratch: Scratch,
  { tree, unmerged }: Merge,
  paths: readonly string[],
): Promise<Map<string, FileState>> {
  const entries = await entriesAt(
    scratch.git,
    tree,
    paths.filter((path) => !unmerged.has(path)),
  );
  const versionOf = await readVersions(scratch.git, [
    ...entries.values(),
    ...paths.flatMap((path) => unmerged.get(path) ?? []),
  ]);
  const states = new Map<string, FileState>();
  for (const path of paths) {
    const [base, ours, theirs] = unmerged.get(path) ?? [];
    const state: FileState = unmerged.has(path)
      ? await conflictState(scratch, [versionOf(base), versionOf(ours), versionOf(theirs)])
      : { kind: "merged", version: versionOf(entries.get(path)) };
    states.set(path, state);
  }
  return states;
}

/** Texts are compared whole, however they are cut into chunks. */
export function isSameState(a: FileState, b: FileState | undefined): boolean {
  if (a.kind !== "text" || b?.kind !== "text") return isDeepStrictEqual(a, b);
  return (["ours", "theirs"] as const).every((side) => sideOf(a.chunks, side) === sideOf(b.chunks, side));
}
