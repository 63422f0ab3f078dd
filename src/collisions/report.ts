import { basename } from "node:path";
import { redact } from "../format/secrets.ts";
import { openEdits } from "../sessions/activity.ts";
import { remoteSessions } from "../sessions/remote.ts";
import type { Profile } from "../sessions/roster.ts";
import { sessionOf } from "../sessions/siblings.ts";
import { workers } from "../sessions/workers.ts";
import type { Project } from "../store/project.ts";
import { breakKeys } from "./breaks/report.ts";
import { type Comparison, type Findings, NOT_SCANNED, type Side } from "./compare/findings.ts";
import { answerableFor } from "./edits/editors.ts";
import { EditsElsewhere } from "./edits/elsewhere.ts";
import type { Overlap, OverlapReport, OverlapSide } from "./report-types.ts";
import { byUrgency } from "./warnings/file-order.ts";
import { assignmentOf } from "./warnings/resolver.ts";

const LIVE: OverlapSide = { kind: "live" };

/** With `here`, a checkout's id, only what concerns that checkout, which then counts as live work. */
export function reportOf(project: Project, findings: Findings, here?: string): OverlapReport {
  const live = workers(project);
  const isWanted = (id: string): boolean => here === undefined || id === here;
  const changes = live.map((member) => ({
    session: member.name,
    paths: changingPaths(project, member, live, findings),
  }));
  const wanted = live.filter(({ checkoutId }) => isWanted(checkoutId));
  const sides = new Map(findings.sides.map((side) => [side.id, side]));
  const pairs = findings.comparisons.flatMap((comparison) => {
    const [a, b] = comparison.sides.map((id) => sides.get(id));
    return a && b && comparison.sides.some(isWanted) ? { comparison, pair: [a, b] as const } : [];
  });
  const overlaps = [
    ...withoutRepeats(pairs.flatMap(({ comparison, pair }) => across(project, live, findings, pair, comparison, here))),
    ...[...new Set(wanted.map(({ checkoutId }) => checkoutId))].flatMap((id) => within(project, live, id)),
    ...withOtherMachines(
      project,
      changes.filter(({ session }) => wanted.some(({ name }) => name === session)),
    ),
  ];
  const where = (side: Side): string => side.checkout ?? labelOf(side);
  // With KHALA_DIR, sessions may work in folders that are no checkouts.
  const isApart = live.some(({ checkoutId }) => checkoutId !== live[0]?.checkoutId);
  const unscanned = live.filter(({ checkoutId, gitFolder }) => !sides.has(checkoutId) && (gitFolder || isApart));
  const skipped = [
    ...findings.sides.flatMap((side) => (side.problem ? { checkout: where(side), reason: side.problem } : [])),
    ...pairs.flatMap(({ comparison: { problem }, pair: [a, b] }) =>
      problem ? { checkout: where(a), against: where(b), reason: problem } : [],
    ),
    ...[...new Map(unscanned.map((each) => [each.checkout, each])).values()].map(({ checkout, gitFolder }) => ({
      checkout,
      reason: gitFolder ? NOT_SCANNED : "it is not a git checkout",
    })),
  ];
  return { overlaps: byUrgency(overlaps), changes, skipped };
}

/** The files that a session is changing, as last known. Starts no git. */
export function changingPaths(
  project: Project,
  member: Profile,
  live: readonly Profile[],
  findings: Findings,
): string[] {
  const files = findings.sides.find(({ id }) => id === member.checkoutId)?.files ?? [];
  const session = sessionOf(project, member);
  const edits = openEdits(session, member.checkout).map(([path]) => path);
  const elsewhere = project.state(EditsElsewhere);
  const outside = elsewhere.all().filter(({ author }) => author === member.author);
  const own = files.filter((path) =>
    answerableFor(project, live, member.checkoutId, path).some(({ key }) => key === member.key),
  );
  return [...new Set([...edits, ...own, ...outside.map(({ path }) => path)])];
}

function across(
  project: Project,
  live: Profile[],
  findings: Findings,
  pair: readonly [Side, Side],
  comparison: Comparison,
  here?: string,
): Overlap[] {
  const { overlaps, landings } = comparison;
  const resolver = assignmentOf(project, findings, comparison)?.workers[0]?.name ?? null;
  return overlaps.map(({ conflict, resolved = false, kind, sides }) => {
    const named = ([0, 1] as const).flatMap((index) => {
      const [side, file] = [pair[index], sides[index]];
      const editors = answerableFor(project, live, side.id, file.path);
      // One who has edited both checkouts cannot stand for both sides under one name.
      const isOnBoth = ({ checkoutId }: Profile): boolean => checkoutId === pair[1 - index]?.id;
      if (editors.length > 0) {
        return editors.map((editor) =>
          isOnBoth(editor)
            ? { ...file, name: labelOf(side), about: { ...LIVE, session: editor.name, task: editor.task } }
            : { ...file, name: editor.name, about: LIVE },
        );
      }
      const landing = side.kind === "main" ? landings?.find(({ paths }) => paths.includes(file.path)) : undefined;
      const session = landing?.session ?? side.sessions[0];
      // Its sessions may have ended since the check.
      const about: OverlapSide = {
        kind: side.kind === "live" ? "finished" : side.kind,
        session: session?.name,
        task: session?.task,
        commit: landing?.commit,
      };
      return [{ ...file, name: labelOf(side), about }];
    });
    named.sort((a, b) => (a.name < b.name ? -1 : 1));
    const isLive = (side: Side, index: number): boolean =>
      side.id === here || answerableFor(project, live, side.id, sides[index]?.path ?? "").length > 0;
    return {
      path: (sides.find(({ action }) => action !== "renames") ?? sides[0]).path,
      sessions: named.map(({ name }) => name),
      conflict,
      resolved,
      resolver: conflict && !resolved ? resolver : null,
      live: pair.every(isLive),
      kind,
      lines: Object.fromEntries(named.map(({ name, lines }) => [name, lines])),
      paths: Object.fromEntries(named.map(({ name, path }) => [name, path])),
      sides: Object.fromEntries(named.map(({ name, about }) => [name, about])),
      ...breakKeys(named),
    };
  });
}

/** The local and the remote main line mostly have the same commits, and so the same conflicts. */
function withoutRepeats(overlaps: readonly Overlap[]): Overlap[] {
  const byCause = new Map<string, Overlap>();
  for (const overlap of overlaps) {
    const { path, name, sessions, sides, lines } = overlap;
    const parties = sessions.flatMap((each) => (sides[each]?.kind === "main" ? [] : [each, lines[each]]));
    const cause = JSON.stringify([path, name, parties, Object.values(sides).flatMap(({ commit }) => commit ?? [])]);
    if (!byCause.has(cause)) byCause.set(cause, overlap);
  }
  return [...byCause.values()];
}

function within(project: Project, live: Profile[], id: string): Overlap[] {
  const editors = new Map<string, string[]>();
  for (const member of live.filter(({ checkoutId }) => checkoutId === id)) {
    for (const [path] of openEdits(sessionOf(project, member), member.checkout)) {
      editors.set(path, [...(editors.get(path) ?? []), member.name].sort());
    }
  }
  for (const { path, author } of project.state(EditsElsewhere).in(id)) {
    const name = live.find((member) => member.author === author && member.checkoutId !== id)?.name;
    if (name) editors.set(path, [...(editors.get(path) ?? []), name].sort());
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
    live: true,
    sides: Object.fromEntries(sessions.map((name) => [name, LIVE])),
    kind,
    lines: Object.fromEntries(sessions.map((name) => [name, []])),
    paths: Object.fromEntries(sessions.map((name) => [name, path])),
  };
}

/** What a side goes by in a report when it has no session to be named after. */
export function labelOf({ branch, checkout = "" }: Side): string {
  return `[${redact(branch ?? basename(checkout)).text}]`;
}
