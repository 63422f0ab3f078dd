import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { messageOf } from "../errors.ts";
import { locate } from "../git/locate.ts";
import { askGit } from "../git/run.ts";
import { activityOf, openEdits } from "../sessions/activity.ts";
import { remoteSessions } from "../sessions/remote.ts";
import type { Profile } from "../sessions/roster.ts";
import { rosterOf } from "../sessions/roster.ts";
import { PLAIN_MCP_HOST } from "../sessions/session.ts";
import { sessionOf } from "../sessions/siblings.ts";
import { logError, VITAL_JOBS } from "../store/error-log.ts";
import type { Project } from "../store/project.ts";
import type { Deed } from "./breaks/break.ts";
import { breakKeys } from "./breaks/report.ts";
import { type Comparison, type Findings, overlapFolder, readFindings } from "./compare/findings.ts";
import type { OverlapKind } from "./compare/merge.ts";
import type { LineRange } from "./compare/regions.ts";
import { branchName } from "./edits/branch.ts";
import { answerableFor } from "./edits/editors.ts";
import { byUrgency } from "./warnings/file-order.ts";
import { assignmentOf } from "./warnings/resolver.ts";

/** A file that two sides change. */
export interface Overlap {
  readonly path: string;
  /** A checkout without a session goes by its branch, in brackets. */
  readonly sessions: readonly string[];
  /** Whether git would stop at it when merging the two, or the result would break. Null with a session on another machine. */
  readonly conflict: boolean | null;
  /** A recorded resolution settles the conflict, and `khala merge` applies it. */
  readonly resolved: boolean;
  /** The session that is to resolve an open conflict. */
  readonly resolver: string | null;
  /** `checkout`: the sessions share one working tree, so there is nothing to merge. */
  readonly kind: OverlapKind | "checkout" | "machine";
  /** By session, in its own file: the conflicting lines, or all that it changed where the merge is clean. */
  readonly lines: Readonly<Record<string, readonly LineRange[]>>;
  /** By session, its name for the file. They differ after a rename. */
  readonly paths: Readonly<Record<string, string>>;
  /** For the kinds `name` and `number`: the name, the number, or the path of a file that is moved or deleted. */
  readonly name?: string;
  /** With `name`: by session, what it does with that. */
  readonly parts?: Readonly<Record<string, Deed>>;
}

export interface OverlapReport {
  /** Conflicts first. */
  readonly overlaps: Overlap[];
  /** All that each live session changes, whether or not another does. */
  readonly changes: { readonly session: string; readonly paths: readonly string[] }[];
  /** Checkouts that were not compared, or only in part. */
  readonly skipped: { readonly checkout: string; readonly reason: string }[];
}

export interface OverlapOptions {
  /** Compare every worktree, also those without a session. */
  readonly all?: boolean | undefined;
  /** Only overlaps of the checkout that was opened, with or without a session. */
  readonly here?: boolean | undefined;
}

/** Has git look at the checkouts now. */
export async function findOverlaps(project: Project, { all, here }: OverlapOptions = {}): Promise<OverlapReport> {
  const { check, checkApart, checkoutsOf } = await import("./checks/run.ts");
  const { place } = project;
  const more = place.git ? [...(all ? worktreesOf(project) : []), ...(here ? [place.checkout] : [])] : [];
  const live = rosterOf(project).live();
  const checkouts = [...new Set([...checkoutsOf(live), ...more])];
  let findings: Findings = { sides: [], comparisons: [] };
  try {
    if (more.length > 0 && live.length < 2) findings = await checkApart(project, checkouts);
    else if (checkouts.length > 0) findings = await check(project, checkouts);
  } catch (error) {
    const skipped = checkouts.map((checkout) => ({ checkout, reason: messageOf(error) }));
    return { ...report(project, findings, () => true), skipped };
  }
  return report(project, findings, (checkout) => !here || checkout === place.checkout);
}

/** The report as of the latest check. Starts no git. */
export function knownOverlaps(project: Project): OverlapReport {
  const occupied = new Set(
    rosterOf(project)
      .live()
      .map(({ checkoutId }) => checkoutId),
  );
  const { sides, comparisons } = readFindings(overlapFolder(project.place));
  const findings = {
    sides: sides.filter(({ id }) => occupied.has(id)),
    comparisons: comparisons.filter(({ sides }) => sides.every((id) => occupied.has(id))),
  };
  return report(project, findings, () => true);
}

function report(project: Project, findings: Findings, isWanted: (checkout: string) => boolean): OverlapReport {
  const live = rosterOf(project).live();
  const changes = live.map((member) => ({
    session: member.name,
    paths: changingPaths(project, member, live, findings),
  }));
  const wanted = live.filter(({ checkout }) => isWanted(checkout));
  const comparisons = findings.comparisons.filter(({ sides }) =>
    findings.sides.some(({ id, checkout = "" }) => sides.includes(id) && isWanted(checkout)),
  );
  const overlaps = [
    ...comparisons.flatMap((comparison) => across(project, live, findings, comparison)),
    ...[...new Set(wanted.map(({ checkout }) => checkout))].flatMap((checkout) => within(project, live, checkout)),
    ...withOtherMachines(
      project,
      changes.filter(({ session }) => wanted.some(({ name }) => name === session)),
    ),
  ];
  return {
    overlaps: byUrgency(overlaps),
    changes,
    skipped: findings.sides.flatMap(({ checkout = "", problem }) => (problem ? [{ checkout, reason: problem }] : [])),
  };
}

/** For commands, which have no background checks. Starts git only if there are worktrees to compare. Never throws. */
export async function refreshOverlaps(project: Project, reader?: Profile): Promise<void> {
  // Its hooks have the checks run, and bring it the result.
  if (reader?.process && reader.host !== PLAIN_MCP_HOST) return;
  // With one checkout there is no need to read who is where. A store elsewhere may serve several clones.
  const { git, root, store } = project.place;
  if (git && store === join(root, ".khala") && !existsSync(join(git.common, "worktrees"))) return;
  const live = rosterOf(project).live();
  if (new Set(live.map(({ checkout }) => checkout)).size < 2) return;
  const { check, checkoutsOf } = await import("./checks/run.ts");
  await check(project, checkoutsOf(live)).catch((error) => logError(project.place, VITAL_JOBS.compare, error));
}

/** The files that a session is changing, as last known. Starts no git. */
export function changingPaths(
  project: Project,
  member: Profile,
  live: readonly Profile[],
  findings: Findings,
): string[] {
  const files = findings.sides.find(({ checkout }) => checkout === member.checkout)?.files ?? [];
  const session = sessionOf(project, member);
  const edited = activityOf(session).edits;
  const isAlone = live.every(({ key, checkout }) => key === member.key || checkout !== member.checkout);
  const edits = openEdits(session, member.checkout).map(([path]) => path);
  return [...new Set([...edits, ...files.filter((path) => isAlone || edited.has(path))])];
}

function across(project: Project, live: Profile[], findings: Findings, comparison: Comparison): Overlap[] {
  const { sides: checkouts, overlaps } = comparison;
  const resolver = assignmentOf(project, findings, comparison)?.workers[0]?.name ?? null;
  return overlaps.map(({ conflict, resolved = false, kind, sides }) => {
    const named = sides.flatMap((side, index) => {
      const checkout = checkouts[index] as string;
      const names = answerableFor(project, live, checkout, side.path).map(({ name }) => name);
      return (names.length > 0 ? names : [labelOf(checkout)]).map((name) => ({ name, ...side }));
    });
    named.sort((a, b) => (a.name < b.name ? -1 : 1));
    return {
      path: (sides.find(({ action }) => action !== "renames") ?? sides[0]).path,
      sessions: named.map(({ name }) => name),
      conflict,
      resolved,
      resolver: conflict && !resolved ? resolver : null,
      kind,
      lines: Object.fromEntries(named.map(({ name, lines }) => [name, lines])),
      paths: Object.fromEntries(named.map(({ name, path }) => [name, path])),
      ...breakKeys(named),
    };
  });
}

function within(project: Project, live: Profile[], checkout: string): Overlap[] {
  const editors = new Map<string, string[]>();
  for (const member of live) {
    for (const [path] of openEdits(sessionOf(project, member), checkout)) {
      editors.set(path, [...(editors.get(path) ?? []), member.name].sort());
    }
  }
  return [...editors]
    .filter(([, sessions]) => sessions.length > 1)
    .map(([path, sessions]) => byPathOnly(path, sessions, "checkout"));
}

/** File contents never leave a machine, so all that is known is that both change the file. */
function withOtherMachines({ place }: Project, changes: OverlapReport["changes"]): Overlap[] {
  const remote = remoteSessions(place).filter(({ presence }) => presence !== "gone");
  return remote.flatMap(({ name, machine, paths }) => {
    const theirs = new Set(paths);
    return changes.flatMap(({ session, paths }) =>
      paths
        .filter((path) => theirs.has(path))
        .map((path) => byPathOnly(path, [session, `${name}@${machine}`], "machine")),
    );
  });
}

function byPathOnly(path: string, sessions: string[], kind: "checkout" | "machine"): Overlap {
  return {
    path,
    sessions,
    conflict: kind === "machine" ? null : false,
    resolved: false,
    resolver: null,
    kind,
    lines: Object.fromEntries(sessions.map((name) => [name, []])),
    paths: Object.fromEntries(sessions.map((name) => [name, path])),
  };
}

function labelOf(checkout: string): string {
  return `[${branchName(locate(checkout)) ?? basename(checkout)}]`;
}

function worktreesOf({ place }: Project): string[] {
  const records = askGit(place.checkout, ["worktree", "list", "--porcelain", "-z"])?.split("\0\0") ?? [];
  return records.flatMap((record) => {
    const [first = "", ...facts] = record.split("\0");
    const folder = first.slice("worktree ".length);
    return existsSync(folder) && !facts.includes("bare") ? [locate(folder).checkout] : [];
  });
}
