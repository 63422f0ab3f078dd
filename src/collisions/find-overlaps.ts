import { messageOf } from "../errors.ts";
import { checkoutId } from "../git/checkout-id.ts";
import { branchOf } from "../git/head.ts";
import { isBehindMainLine } from "../git/main-line.ts";
import { hasLinkedWorktrees } from "../git/worktrees.ts";
import type { Profile } from "../sessions/roster.ts";
import { PLAIN_MCP_HOST } from "../sessions/session.ts";
import { workers } from "../sessions/workers.ts";
import { logError, VITAL_JOBS } from "../store/error-log.ts";
import type { Project } from "../store/project.ts";
import { overlapFolder, readFindings } from "./compare/findings.ts";
import { WorkRecords } from "./compare/work-records.ts";
import { reportOf } from "./report.ts";
import type { Overlap, OverlapReport } from "./report-types.ts";

export type { Overlap, OverlapReport } from "./report-types.ts";

export interface OverlapOptions {
  /** Also compare the worktrees that have not changed for a week. */
  readonly all?: boolean | undefined;
  /** Only overlaps of the checkout that was opened, with or without a session. */
  readonly here?: boolean | undefined;
}

/** Scans and compares the checkouts now. */
export async function findOverlaps(project: Project, { all, here }: OverlapOptions = {}): Promise<OverlapReport> {
  const { place } = project;
  const only = here ? checkoutId(place) : undefined;
  if (!place.git) return knownOverlaps(project, only);
  const { checkNow } = await import("./checks/on-demand.ts");
  try {
    const scope = all ? "all" : here ? "here" : "recent";
    return await checkNow(project, scope, (findings) => reportOf(project, findings, only));
  } catch (error) {
    // A read-only sandbox cannot check, but it can tell what the last check found.
    logError(place, VITAL_JOBS.compare, error);
    return { ...knownOverlaps(project, only), skipped: [{ checkout: place.checkout, reason: messageOf(error) }] };
  }
}

/** The report as of the latest check, for the sessions that are live now. Starts no git. */
export function knownOverlaps(project: Project, here?: string): OverlapReport {
  const occupied = new Set(workers(project).map(({ checkoutId }) => checkoutId));
  const { sides, comparisons } = readFindings(overlapFolder(project.place));
  const findings = {
    sides: occupied.size > 0 ? sides : [],
    comparisons: comparisons.filter(({ sides }) => sides.some((id) => occupied.has(id))),
  };
  return reportOf(project, findings, here);
}

/** For commands, which have no background checks. Scans only if there is other work to compare with. Never throws. */
export async function refreshOverlaps(project: Project, reader?: Profile): Promise<void> {
  // A session with hooks needs none: they start checks after each step and deliver the warnings.
  if (reader?.process && reader.host !== PLAIN_MCP_HOST) return;
  try {
    if (!hasOtherWork(project)) return;
    const { checkNow } = await import("./checks/on-demand.ts");
    await checkNow(project, "live", () => undefined);
  } catch (error) {
    logError(project.place, VITAL_JOBS.compare, error);
  }
}

/** For the person: what live sessions and finished work are part of. Scans only if there is work to compare. */
export async function overlapsOfSessions(project: Project): Promise<OverlapReport> {
  if (!mayHaveFinishedWork(project)) {
    await refreshOverlaps(project);
    return knownOverlaps(project);
  }
  const report = await findOverlaps(project);
  const isOfSession = ({ sides }: Overlap): boolean =>
    Object.values(sides).some(({ kind }) => kind === "live" || kind === "finished");
  return { ...report, overlaps: report.overlaps.filter(isOfSession) };
}

function mayHaveFinishedWork(project: Project): boolean {
  const { place } = project;
  const live = new Set(workers(project).map(({ author }) => author));
  const ended = project
    .state(WorkRecords)
    .all()
    .filter(({ session }) => !live.has(session.author));
  if (!place.git || ended.length === 0) return false;
  const own = branchOf(place);
  return hasLinkedWorktrees(place.git.common) || ended.some(({ branch }) => branch !== own);
}

/** Far cheaper than a check, which `khala news` should not pay for in a project with one checkout and one branch. */
function hasOtherWork(project: Project): boolean {
  const { place } = project;
  const live = workers(project);
  if (!place.git || live.length === 0) return false;
  const branches = new Set(
    project
      .state(WorkRecords)
      .all()
      .map(({ branch }) => branch),
  );
  return (
    hasLinkedWorktrees(place.git.common) ||
    branches.size > 1 ||
    live.some(({ checkout }) => checkout !== place.checkout) ||
    // What was found before may have gone away.
    readFindings(overlapFolder(place)).comparisons.some(({ overlaps, problem }) => problem || overlaps.length > 0) ||
    isBehindMainLine(place)
  );
}
