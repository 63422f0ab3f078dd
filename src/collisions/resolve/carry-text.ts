import { randomUUID } from "node:crypto";
import type { Scratch } from "../../git/scratch.ts";
import { type Chunk, type Conflict, mergeTexts } from "../../git/three-way.ts";
import { conflictsIn, keyOf, sideOf } from "./file-state.ts";
import { linesIn } from "./markers.ts";

/** Why a part of a resolution was not applied. */
export type Miss =
  /** Its conflict is no longer in the merge. */
  | "gone"
  /** A later edit has changed its conflict, which is open again. */
  | "reopened"
  /** A later edit has changed lines that the resolver mended outside any conflict. They are a new conflict. */
  | "clash";

/** A line that starts with this stands for a conflict, so that git takes or leaves that whole. No file has it. */
const TOKEN = randomUUID();

/**
 * Applies to the merge as it is `now` what the resolver did to the merge as it was `before`. Wherever that is not
 * certain, the result keeps the conflict that `now` has.
 */
export async function carryText(
  scratch: Scratch,
  before: readonly Chunk[],
  resolved: string,
  now: readonly Chunk[],
): Promise<{ chunks: Chunk[]; misses: Miss[] }> {
  const [chunks, misses]: [Chunk[], Miss[]] = [[], []];
  for (const part of await mergeTexts(scratch, { base: withTokens(before), ours: withTokens(now), theirs: resolved })) {
    if (typeof part === "string") {
      chunks.push(...expand(part, now));
      continue;
    }
    const [old, current] = [expand(part.base, before), expand(part.ours, now)];
    const [had, has] = [conflictsIn(old).length, conflictsIn(current).length];
    const carried = had > 0 && had === has ? await carryEdits(scratch, old, part.theirs, current) : undefined;
    if (carried !== undefined) {
      chunks.push(carried);
    } else if (had + has === 0) {
      chunks.push(part);
      misses.push("clash");
    } else {
      chunks.push(...current);
      if (has > 0) misses.push("reopened");
      else if (!holdsBothSides(part.ours, old)) misses.push("gone");
    }
  }
  return { chunks, misses };
}

/** Whether git now keeps both sides' lines by itself, as with `merge=union`, so that neither side has undone its change. */
function holdsBothSides(text: string, old: readonly Chunk[]): boolean {
  const [lines, base] = [wordyLines(text), wordyLines(sideOf(old, "base"))];
  return (["ours", "theirs"] as const).every((side) => {
    const own = [...wordyLines(sideOf(old, side))].filter((line) => !base.has(line));
    return own.length > 0 && own.every((line) => lines.has(line));
  });
}

export function withTokens(chunks: readonly Chunk[]): string {
  return chunks.map((chunk) => (typeof chunk === "string" ? chunk : `${TOKEN} ${keyOf(chunk)}\n`)).join("");
}

/** The reverse of `withTokens`. */
export function expand(text: string, source: readonly Chunk[]): Chunk[] {
  const parts = text.split(new RegExp(`${TOKEN} (\\w+)\n`));
  if (parts.length === 1) return parts;
  const conflicts = new Map(conflictsIn(source).map((conflict) => [keyOf(conflict), conflict]));
  return parts.map((part, index) => (index % 2 === 0 ? part : (conflicts.get(part) as Conflict)));
}

/** Where a side has gone on editing within a conflict, merges those edits into the resolved lines. */
async function carryEdits(
  scratch: Scratch,
  old: readonly Chunk[],
  resolved: string,
  current: readonly Chunk[],
): Promise<string | undefined> {
  const [was, is] = [old, current].map((chunks) => [sideOf(chunks, "ours"), sideOf(chunks, "theirs")]) as string[][];
  // The merge may run in the other direction this time.
  for (const sides of [is ?? [], is?.toReversed() ?? []]) {
    let text: string | undefined = resolved;
    for (const [index, side] of sides.entries()) {
      const earlier = was?.[index] ?? "";
      if (text === undefined || side === earlier) continue;
      // A resolution that took this side as it stood gives a later edit nothing to clash with, yet never saw it.
      const mayCarry = earlier !== resolved && growsFrom(sideOf(old, "base"), earlier, side);
      const merged: Chunk[] = mayCarry ? await mergeTexts(scratch, { base: earlier, ours: text, theirs: side }) : [];
      text = merged.length === 1 ? merged.join("") : undefined;
    }
    if (text !== undefined) return text;
  }
  return undefined;
}

/** Whether `later` is the same work carried on, as opposed to that work undone, or somebody else's at the same place. */
function growsFrom(base: string, earlier: string, later: string): boolean {
  const [inBase, inEarlier, inLater] = [wordyLines(base), wordyLines(earlier), wordyLines(later)];
  const keepsSome = [...inEarlier].some((line) => !inBase.has(line) && inLater.has(line));
  return keepsSome && ![...inBase].some((line) => !inEarlier.has(line) && inLater.has(line));
}

/** Blank lines and lone brackets are in everybody's work, so they tell nothing. */
export function wordyLines(text: string): Set<string> {
  return new Set(linesIn(text).flatMap((line) => (/[\w\x80-\xff]/.test(line) ? line.trimEnd() : [])));
}
