import type { Hunk } from "../../git/diffs.ts";

/** The first and last line, counted from 1. */
export type LineRange = [first: number, last: number];

/** Positions between lines, counted from 0. An insertion is an empty span. */
export type Span = [start: number, end: number];

export function oldSpan({ oldStart, removed }: Hunk): Span {
  return [oldStart, oldStart + removed.length];
}

/** Git's rule: changes conflict unless an unchanged line lies between them. */
export function touches([start, end]: Span, [otherStart, otherEnd]: Span): boolean {
  return start <= otherEnd && otherStart <= end;
}

/** Where the hunks are in the changed file. A deletion is shown as the line before it. */
export function lineRanges(hunks: readonly Hunk[]): LineRange[] {
  return hunks.map(({ newStart, added }) =>
    added.length > 0 ? [newStart + 1, newStart + added.length] : [newStart || 1, newStart || 1],
  );
}

/**
 * The hunks of each side that run into one of the other's. `drift` leads from the first side's old file to the second's:
 * these are the main line's changes, which are neither side's fault.
 */
export function clashingHunks(
  ours: readonly Hunk[],
  theirs: readonly Hunk[],
  drift: readonly Hunk[],
): [ours: Hunk[], theirs: Hunk[]] {
  const [ourClashes, theirClashes] = [new Set<Hunk>(), new Set<Hunk>()];
  let first = 0;
  for (const hunk of ours) {
    const span = carryOver(oldSpan(hunk), drift);
    if (!span) continue;
    for (let index = first; index < theirs.length; index++) {
      const other = theirs[index] as Hunk;
      if (other.oldStart > span[1]) break;
      if (!touches(span, oldSpan(other))) first = index + 1;
      else if (String(span) !== String(oldSpan(other)) || hunk.added.join("\n") !== other.added.join("\n")) {
        ourClashes.add(hunk);
        theirClashes.add(other);
      }
    }
  }
  return [[...ourClashes], [...theirClashes]];
}

/** The same place after `drift`. Undefined if it lies within lines that the other side does not have. */
function carryOver([start, end]: Span, drift: readonly Hunk[]): Span | undefined {
  const isLost = (hunk: Hunk): boolean => hunk.added.length === 0 && hunk.oldStart < start && end < oldSpan(hunk)[1];
  return drift.some(isLost) ? undefined : [move(start, drift, "start"), move(end, drift, "end")];
}

function move(position: number, drift: readonly Hunk[], edge: "start" | "end"): number {
  const hunk = drift.findLast(({ oldStart }) => oldStart <= position);
  if (!hunk) return position;
  const { oldStart, newStart, removed, added } = hunk;
  const offset = position - oldStart;
  if (offset > removed.length || removed.length === added.length)
    return newStart + added.length + offset - removed.length;
  // Within lines that were rewritten, the place could be anywhere.
  const atStart = edge === "start" ? offset < removed.length || offset === 0 : offset === 0 && removed.length > 0;
  return atStart ? newStart : newStart + added.length;
}
