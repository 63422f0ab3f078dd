import { claimView, liveClaims } from "../collisions/claims/current.ts";
import { covers } from "../collisions/claims/patterns.ts";
import type { Overlap } from "../collisions/find-overlaps.ts";
import { participants } from "../sessions/participants.ts";
import type { Project } from "../store/project.ts";
import type { FileGrid, FileRow, SessionConflicts } from "./api.ts";
import { conflictsIn } from "./conflicts/known.ts";
import { conflictText } from "./conflicts/views.ts";

const MOST_ROWS = 200;
const MOST_LINES = 20;

interface Row {
  readonly changedBy: Set<string>;
  readonly conflicts: FileRow["conflicts"][number][];
  isClaim?: true;
}

function bySession(open: readonly Overlap[]): SessionConflicts[] {
  const lines = new Map<string, string[]>();
  for (const { path, sessions, sides } of open) {
    for (const name of sessions) {
      // Finished work goes by its branch, and its lane by the session.
      const owner = (sides[name]?.kind === "finished" && sides[name].session) || name;
      if (!lines.has(owner)) lines.set(owner, []);
      lines.get(owner)?.push(`Conflict in ${path} with ${sessions.filter((other) => other !== name).join(", ")}`);
    }
  }
  return Array.from(lines, ([session, all]) => ({ session, count: all.length, lines: all.slice(0, MOST_LINES) }));
}

/** Every file that a live session changes or that has a conflict, and every claim. */
export function fileGrid(project: Project): FileGrid {
  const { report, conflicts } = conflictsIn(project);
  const open = conflicts.filter(({ overlap }) => !overlap.resolved);
  const { overlaps, changes, skipped } = report;
  const claims = liveClaims(project).map(claimView);
  const live = participants(project).filter(({ presence }) => presence !== "gone");
  const rows = new Map<string, Row>();
  const rowOf = (path: string): Row => {
    const row = rows.get(path) ?? { changedBy: new Set(), conflicts: [] };
    rows.set(path, row);
    return row;
  };

  for (const { session, paths } of [...changes, ...live.map(({ name, paths = [] }) => ({ session: name, paths }))]) {
    for (const path of paths) rowOf(path).changedBy.add(session);
  }
  for (const { path, sessions, paths, parts } of overlaps) {
    // In a clash of names or numbers, each side has a file of its own.
    for (const name of sessions) rowOf((parts && paths[name]) ?? path).changedBy.add(name);
  }
  for (const conflict of open) {
    const { path, sessions } = conflict.overlap;
    rowOf(path).conflicts.push({ sessions, text: conflictText(conflict) });
  }
  for (const { pattern } of claims) rowOf(pattern).isClaim = true;

  const urgency = ({ conflicts, changedBy, isClaim }: Row): number =>
    conflicts.length > 0 ? 3 : changedBy.size > 1 ? 2 : isClaim ? 1 : 0;
  const files = [...rows]
    .sort(([a, rowA], [b, rowB]) => urgency(rowB) - urgency(rowA) || (a < b ? -1 : 1))
    .slice(0, MOST_ROWS)
    .map(([path, { changedBy, conflicts }]) => {
      const holder =
        claims.find(({ pattern }) => pattern === path) ?? claims.find(({ pattern }) => covers(pattern, path));
      return { path, changedBy: [...changedBy], claim: holder ?? null, conflicts };
    });
  const involved = new Set(files.flatMap(({ changedBy, claim }) => [...changedBy, ...(claim ? [claim.session] : [])]));
  const inLaneOrder = live.map(({ name }) => name).filter((name) => involved.has(name));
  return {
    sessions: [...new Set([...inLaneOrder, ...involved])],
    files,
    total: rows.size,
    conflicts: [...rows.values()].filter(({ conflicts }) => conflicts.length > 0).length,
    bySession: bySession(open.map(({ overlap }) => overlap)),
    skipped,
  };
}
