import { claimView, liveClaims } from "../collisions/claims/current.ts";
import { covers } from "../collisions/claims/patterns.ts";
import { overlapFolder, readFindings } from "../collisions/compare/findings.ts";
import { knownOverlaps } from "../collisions/find-overlaps.ts";
import { participants } from "../sessions/participants.ts";
import type { Project } from "../store/project.ts";
import type { FileGrid, FileRow } from "./api.ts";
import { knownConflicts } from "./conflicts/known.ts";
import { conflictText } from "./conflicts/views.ts";

const MOST_ROWS = 200;

interface Row {
  readonly changedBy: Set<string>;
  readonly conflicts: FileRow["conflicts"][number][];
  isClaim?: true;
}

/** Every file that a live session changes, and every claim. */
export function fileGrid(project: Project): FileGrid {
  const report = knownOverlaps(project);
  const { overlaps, changes, skipped } = report;
  const findings = readFindings(overlapFolder(project.place));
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
  for (const { path, sessions } of overlaps) for (const name of sessions) rowOf(path).changedBy.add(name);
  for (const conflict of knownConflicts(project, report, findings)) {
    const { path, sessions, resolved } = conflict.overlap;
    if (!resolved) rowOf(path).conflicts.push({ sessions, text: conflictText(conflict) });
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
    skipped,
  };
}
