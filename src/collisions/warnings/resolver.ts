import { rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { hash } from "../../format/hash.ts";
import type { Member } from "../../sessions/roster.ts";
import { workers } from "../../sessions/workers.ts";
import { tryOrLog } from "../../store/error-log.ts";
import { readJson, replaceFile, statOf } from "../../store/files.ts";
import type { Project } from "../../store/project.ts";
import { type Comparison, type Findings, overlapFolder, type Side } from "../compare/findings.ts";
import { seenFrom } from "../compare/meetings.ts";
import { answerableFor } from "../edits/editors.ts";
import { openCopyIn } from "../resolve/open-copy.ts";

/** Hosts report no end of a turn that the user cut off, so a session that is silent for this long has stopped. */
const STOPPED_AFTER_MS = 30 * 60_000;

/** What is kept of a pair's open conflict. Any process would store the same, so it needs no lock. */
interface Stored {
  readonly side: string;
  /** The pair's latest resolution. A conflict after another one is a new conflict, with a maker of its own. */
  readonly after: string | undefined;
  readonly isUserTold?: boolean | undefined;
}

/** Who is to resolve a comparison's open conflicts. */
export interface Assignment extends Stored {
  readonly workers: readonly Member[];
  /** Nobody on either side is at work. */
  readonly isStalled: boolean;
}

/**
 * At first the side whose edit made the conflict. It stays so while that side works or has its copy open, and passes
 * to the other when only that one is at work. Undefined if nothing is open, or nobody is there.
 */
export function assignmentOf(project: Project, { sides }: Findings, comparison: Comparison): Assignment | undefined {
  if (comparison.overlaps.every(({ conflict, resolved }) => !conflict || resolved)) return undefined;
  const live = workers(project);
  const candidates = sides
    .filter(({ id, kind }) => kind === "live" && comparison.sides.includes(id))
    .map((side) => {
      const open = seenFrom(comparison, side).filter(({ conflict, resolved }) => conflict && !resolved);
      const paths = open.map(({ ours }) => ours.path);
      const keys = new Set(paths.flatMap((path) => answerableFor(project, live, side.id, path)).map(({ key }) => key));
      // One who edited there from another checkout cannot resolve it from its own.
      const there = live.filter(({ key, checkoutId }) => keys.has(key) && checkoutId === side.id);
      return { side, paths, there, isWorking: there.some(isWorking) };
    })
    .filter(({ there }) => there.length > 0);
  if (candidates.length === 0) return undefined;

  const [file, after] = [fileOf(project, comparison), comparison.resolutions?.latest];
  const stored = readJson<Stored>(file);
  const known = stored?.after === after ? stored : undefined;
  const hasCopy = ({ side, there }: (typeof candidates)[number]): boolean => {
    const contributors = openCopyIn(project.place, side.id, there[0]?.checkout ?? "")?.contributors ?? [];
    return comparison.sides.every((id) => contributors.some((each) => each.id === id));
  };
  const inOrder = candidates.toSorted((a, b) =>
    known ? Number(b.side.id === known.side) - Number(a.side.id === known.side) : editedAt(b) - editedAt(a),
  );
  const chosen = inOrder.find(hasCopy) ?? inOrder.find((each) => each.isWorking) ?? (inOrder[0] as (typeof inOrder)[0]);
  const next: Stored = { side: chosen.side.id, after, isUserTold: known?.isUserTold };
  if (next.side !== known?.side) tryOrLog(project.place, "record who resolves a conflict", () => save(file, next));
  return { ...next, workers: chosen.there, isStalled: candidates.every((each) => !each.isWorking) };
}

export function markUserTold(project: Project, comparison: Comparison, { side, after }: Assignment): void {
  save(fileOf(project, comparison), { side, after, isUserTold: true });
}

/** The pair's next conflict is assigned afresh. */
export function forgetAssignment(project: Project, comparison: Comparison): void {
  rmSync(fileOf(project, comparison), { force: true });
}

function isWorking({ state, lastSeen }: Member): boolean {
  return state === "working" && Date.now() - lastSeen < STOPPED_AFTER_MS;
}

/** A deleted file's folder changed when it went. */
function editedAt({ side, paths }: { side: Side; paths: readonly string[] }): number {
  const timeOf = (path: string): number => statOf(path)?.ctimeMs ?? timeOf(dirname(path));
  return paths.reduce((latest, path) => Math.max(latest, timeOf(join(side.checkout ?? ".", path))), 0);
}

function fileOf({ place }: Project, { sides }: Comparison): string {
  return join(overlapFolder(place), `resolver-${hash(sides.toSorted().join("\0"))}.json`);
}

function save(file: string, stored: Stored): void {
  // The folder goes when the last session does, and must not come back for this.
  if (statOf(dirname(file))) replaceFile(file, JSON.stringify(stored));
}
