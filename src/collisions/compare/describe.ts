import { type Change, hunksOf, type Patches } from "../../git/diffs.ts";
import { GITLINK } from "../../git/edit-tree.ts";
import type { FileOverlap, FileSide, OverlapKind } from "./merge.ts";
import { clashingHunks, lineRanges, oldSpan } from "./regions.ts";

/** Two sides' changes that git takes up together. */
export interface Pairing {
  readonly ours: Change;
  readonly theirs: Change;
  /** Git's names for the conflicts, such as "contents" and "modify/delete". */
  readonly faults: string[];
}

const ACTIONS: Record<string, FileSide["action"]> = { A: "adds", D: "deletes", R: "renames" };

export function describe({ ours, theirs, faults }: Pairing, patches: Patches): FileOverlap {
  const kind = kindOf(ours, theirs, faults);
  let hunks = [hunksOf(patches, ours), hunksOf(patches, theirs)] as const;
  // A file that was not copied has a placeholder with the id of its content, which git takes for a submodule.
  const isIdentical = ours.path === theirs.path && ours.after === theirs.after && hasPlaceholder(ours, theirs);
  let conflict = faults.length > 0 && !isIdentical;
  if (conflict && kind !== "add" && faults.every((fault) => fault === "contents") && hunks.every((h) => h.length > 0)) {
    const drift = hunksOf(patches, { before: ours.before, after: theirs.before });
    const clashes = clashingHunks(...hunks, drift);
    if (clashes[0].length > 0) hunks = clashes;
    else conflict = drift.length === 0;
  }
  const side = (change: Change, index: 0 | 1): FileSide => ({
    path: change.path,
    action: ACTIONS[change.status] ?? "edits",
    lines: change.modeAfter.startsWith("100") ? lineRanges(hunks[index]) : [],
    origin: { blob: change.before, spans: hunks[index].map(oldSpan) },
  });
  return { conflict, kind, sides: [side(ours, 0), side(theirs, 1)] };
}

function kindOf(ours: Change, theirs: Change, faults: string[]): OverlapKind {
  const statuses = ours.status + theirs.status;
  const isWhole = hasPlaceholder(ours, theirs);
  if (faults.some((fault) => fault === "file/directory" || (/distinct/.test(fault) && !isWhole))) return "type";
  if (statuses.includes("D")) return "delete";
  if (statuses.includes("R")) return "rename";
  if (statuses.includes("A")) return "add";
  return isWhole || faults.some((fault) => /binary|submodule/.test(fault)) ? "binary" : "edit";
}

function hasPlaceholder(...changes: Change[]): boolean {
  return changes.some(({ modeBefore, modeAfter }) => modeAfter === GITLINK && modeBefore !== GITLINK);
}
