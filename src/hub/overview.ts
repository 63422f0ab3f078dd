import { basename } from "node:path";
import { deedSummary } from "../collisions/breaks/wording.ts";
import { type ClaimView, claimView } from "../collisions/claims/current.ts";
import { claimsAfterLandings } from "../collisions/claims/landing.ts";
import { NOT_SCANNED } from "../collisions/compare/findings.ts";
import { knownOverlaps, type Overlap, type OverlapReport } from "../collisions/find-overlaps.ts";
import { rangesText } from "../collisions/warnings/wording.ts";
import { counted } from "../format/words.ts";
import { participants } from "../sessions/participants.ts";
import type { Project } from "../store/project.ts";
import { type SessionStatus, sessionStatuses } from "./status.ts";

export interface SessionOverview extends SessionStatus {
  /** The patterns that it claims. */
  readonly claims: readonly string[];
  /** Only for a session on another machine, whose work git cannot compare: the paths that it is changing. */
  readonly changing?: readonly string[] | undefined;
}

/** What the person who runs the sessions wants at a glance. */
export interface ProjectOverview {
  readonly project: string;
  readonly sessions: readonly SessionOverview[];
  /** Also those of writers that have not joined. */
  readonly claims: readonly ClaimView[];
  /** Open ones first, and then those that are resolved. */
  readonly conflicts: readonly Overlap[];
  /** What the latest check left out, where `conflicts` may therefore lack some. */
  readonly skipped: OverlapReport["skipped"];
}

const REMARKS: Partial<Record<Overlap["kind"], string>> = {
  add: "both add it",
  delete: "one deletes it",
  rename: "renamed",
  binary: "binary",
  type: "a file against a folder or link",
};

/** Unless a report is given, the conflicts are those of the latest check. */
export function projectOverview(project: Project, report: OverlapReport = knownOverlaps(project)): ProjectOverview {
  const claims = claimsAfterLandings(project).map(claimView);
  const everyone = participants(project);
  const changing = new Map(everyone.map(({ name, paths }) => [name, paths]));
  const sessions = sessionStatuses(project, everyone).map((session) => ({
    ...session,
    changing: changing.get(session.name),
    claims: claims.flatMap((claim) =>
      claim.session === session.name && session.presence !== "gone" ? claim.pattern : [],
    ),
  }));
  const { overlaps, skipped: all } = report;
  // A scan that is merely yet to come is not worth a line.
  const skipped = all.filter(({ reason }) => reason !== NOT_SCANNED);
  const conflicts = overlaps.filter(({ conflict }) => conflict);
  return { project: basename(project.place.root), sessions, claims, conflicts, skipped };
}

export const NOT_ALL_COMPARED = "Not all work could be compared: see `khala overlaps`.";

/** One file's open conflicts, or its resolved ones. */
export interface FileConflicts {
  readonly path: string;
  readonly resolved: boolean;
  /** Who meets there, and who is to resolve it. */
  readonly text: string;
}

/** In the order given. A file with an open conflict is not also listed as resolved. */
export function conflictsByFile(conflicts: readonly Overlap[]): FileConflicts[] {
  return [...new Set(conflicts.map(({ path }) => path))].map((path) => {
    const all = conflicts.filter((conflict) => conflict.path === path);
    const open = all.filter(({ resolved }) => !resolved);
    const [first, ...others] = (open.length > 0 ? open : all) as [Overlap, ...Overlap[]];
    const names = [...new Set([first, ...others].flatMap(({ sessions }) => sessions))].sort();
    const resolvers = [...new Set(open.flatMap(({ resolver }) => resolver ?? []))];
    const state = open.length === 0 ? "resolved" : resolvers.length > 0 && `${resolvers.join(", ")} to resolve`;
    const sides = others.length > 0 ? names.join(" · ") : conflictText(first);
    return { path, resolved: open.length === 0, text: state ? `${sides}; ${state}` : sides };
  });
}

/** Such as "2 conflicts" and "1 resolved", counted by file. */
export function conflictCounts(conflicts: readonly Overlap[]): string[] {
  const files = conflictsByFile(conflicts);
  const resolved = files.filter((file) => file.resolved).length;
  const open = files.length - resolved;
  return [...(open > 0 ? [counted(open, "conflict")] : []), ...(resolved > 0 ? [`${resolved} resolved`] : [])];
}

/** Such as "auth at lines 7-8 · db at line 6". */
function conflictText({ sessions, lines, kind, paths, parts, name: subject = "" }: Overlap): string {
  const sides = sessions.map((name) => {
    const part = parts?.[name];
    const who = part ? `${name} ${deedSummary(subject, part, paths[name])}` : name;
    const ranges = rangesText(lines[name] ?? []);
    return ranges ? `${who} at ${/^\d+$/.test(ranges) ? "line" : "lines"} ${ranges}` : who;
  });
  return sides.join(" · ") + (REMARKS[kind] ? ` (${REMARKS[kind]})` : "");
}
