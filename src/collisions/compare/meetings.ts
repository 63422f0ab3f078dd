import type { Profile } from "../../sessions/roster.ts";
import type { Session } from "../../sessions/session.ts";
import { workers } from "../../sessions/workers.ts";
import { answerableFor } from "../edits/editors.ts";
import { type Comparison, type Findings, type Side, worksIn } from "./findings.ts";
import type { FileOverlap, FileSide } from "./merge.ts";

/** An overlap, seen from one of its sides. */
export type SidedOverlap = Omit<FileOverlap, "sides"> & { readonly ours: FileSide; readonly theirs: FileSide };

/** Where one worker's changes meet those of one other party. */
export interface Meeting {
  readonly comparison: Comparison;
  readonly ourSide: Side;
  readonly theirSide: Side;
  /** Who answers for the other side, where that is `live`. */
  readonly other?: Profile | undefined;
  /** Empty where the two were compared and share no file. */
  readonly overlaps: SidedOverlap[];
}

/** One for each live worker in another checkout, and one for each other side, that the session was compared with. */
export function meetingsOf({ project, worker }: Session, { sides, comparisons }: Findings): Meeting[] {
  const ourSide = sides.find((side) => worksIn(side, worker));
  if (!ourSide) return [];
  const live = workers(project);
  const answerable = (side: Side, { path }: FileSide): string[] =>
    answerableFor(project, live, side.id, path).map(({ key }) => key);

  return comparisons.flatMap((comparison): Meeting[] => {
    const index = comparison.sides.indexOf(ourSide.id);
    const theirSide = sides.find(({ id }) => id === comparison.sides[1 - index]);
    if (index < 0 || !theirSide) return [];
    const overlaps = seenFrom(comparison, ourSide).filter(({ ours }) => answerable(ourSide, ours).includes(worker.key));
    const meeting = { comparison, ourSide, theirSide, overlaps };
    if (theirSide.kind !== "live") return [meeting];
    const editors = overlaps.map(({ theirs }) => answerable(theirSide, theirs));
    // Someone from another checkout may have made the edit there.
    return live.flatMap((other) => {
      const theirs = overlaps.filter((_, at) => editors[at]?.includes(other.key));
      const isThere = worksIn(theirSide, other) || (theirs.length > 0 && other.checkoutId !== theirSide.id);
      return isThere && other.key !== worker.key ? { ...meeting, other, overlaps: theirs } : [];
    });
  });
}

export function seenFrom({ sides, overlaps }: Comparison, { id }: Side): SidedOverlap[] {
  return overlaps.map(({ sides: [first, second], ...overlap }) =>
    sides[0] === id ? { ...overlap, ours: first, theirs: second } : { ...overlap, ours: second, theirs: first },
  );
}
