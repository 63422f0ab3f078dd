import { existsSync } from "node:fs";
import { baselineOf } from "../../git/baseline.ts";
import { changesBetween } from "../../git/changes.ts";
import { treeOf } from "../../git/edit-tree.ts";
import { type Branch, beforeOwn, type Refs, tipsFor } from "../../git/main-line.ts";
import { ownCommits } from "../../git/own-commits.ts";
import type { Scratch } from "../../git/scratch.ts";
import { type Snapshot, uncommittedIn } from "../../git/snapshot.ts";
import { MAX_NEW_FILES } from "../../git/status.ts";
import { sessionOf } from "../../sessions/siblings.ts";
import type { Project } from "../../store/project.ts";
import { DAY_MS } from "../../text/duration.ts";
import { pathList } from "../../text/lists.ts";
import { arrivalOf } from "../edits/branch.ts";
import type { Checkout } from "./checkouts.ts";
import { NOT_SCANNED, type Side, type SideSession } from "./findings.ts";
import { type Scan, Scans } from "./scans.ts";
import { KEPT_MS, sideSession, type WorkRecord, WorkRecords } from "./work-records.ts";

/** What all comparisons of one check share. */
export interface Setting extends Refs {
  readonly project: Project;
  readonly scratch: Scratch;
  /** See `ownCommits`. */
  readonly own: string[];
}

/** A side, with what comparing needs beyond the findings. */
export interface Source {
  readonly side: Side;
  readonly snapshot?: Snapshot | undefined;
  /** Nobody has changed it for so long that it is compared only on request. */
  readonly isOld: boolean;
  /** For a branch that live sessions have switched away from: their checkouts, which may hold a second try at it. */
  readonly leftBy?: readonly string[];
}

export const RECENT_MS = 7 * DAY_MS;
/** On the main line's own branch, what changed longer after a session's end is the user's. */
const AFTER_END_MS = 10 * 60_000;
const MOST_SESSIONS = 3;
const UNREAD = { head: null, baseline: null, tree: null, files: [], uncopied: [] };

export async function settingOf(project: Project, refs: Refs, checkouts: readonly Checkout[]): Promise<Setting> {
  const scans = project.state(Scans);
  const scratch = await scans.scratch();
  const main = checkouts.find(({ id }) => scans.of(id)?.snapshot?.isMain);
  const head = main && scans.of(main.id)?.snapshot?.head;
  const arrival = main?.workers[0] && arrivalOf(sessionOf(project, main.workers[0]));
  const hasOwn = head && arrival && head !== arrival && tipsFor(refs.mainLine, true).includes(head);
  const own = hasOwn ? await scratch.stored(["own", head, arrival], () => ownCommits(scratch, head, arrival)) : [];
  return { ...refs, project, scratch, own };
}

/** Every checkout, and every branch that a session left without one. They are not measured yet. */
export function listWork(setting: Setting, checkouts: readonly Checkout[]): Source[] {
  const { project, branches, mainLine } = setting;
  const scans = project.state(Scans);
  // A session whose worktree is gone has left its branch behind, as one that ended has.
  const live = checkouts.flatMap(({ path, workers, isOutOfReach }) =>
    isOutOfReach || existsSync(path) ? workers : [],
  );
  const records = project.state(WorkRecords).all();
  const hasEnded = ({ session }: WorkRecord): boolean => !live.some(isSame(session));
  const ended = records.filter(hasEnded);
  const inCheckouts = checkouts.map((checkout) => checkoutSource(setting, checkout, scans.of(checkout.id), ended));
  const isCheckedOut = ({ branch, checkoutId }: WorkRecord): boolean =>
    inCheckouts.some(
      ({ side }) =>
        (side.branch === branch && existsSync(side.checkout ?? "")) || (side.isPending && side.id === checkoutId),
    );
  // A live session's latest record is of where it works now, which a scan may not have seen yet.
  const current = live.map((worker) => records.find(({ session }) => isSame(worker)(session))?.branch);
  const left = records
    .map((record) => withPresentName(record, branches))
    .filter((record) => !isCheckedOut(record) && (hasEnded(record) || !current.includes(record.branch)));
  const onBranches = [...new Set(left.map(({ branch }) => branch))].flatMap((name): Source | [] => {
    const branch = name === null || mainLine.names.includes(name) ? undefined : branches.get(name);
    if (!branch) return [];
    const own = left.filter((record) => record.branch === name);
    const sessions = sessionsOf(own.filter(hasEnded));
    // Without an ended session it goes by its branch, which must not pass for a live session of that name.
    const isAmbiguous = sessions.length === 0 && live.some((worker) => worker.name === name);
    const shown = isAmbiguous ? `heads/${name}` : name;
    const side: Side = { ...UNREAD, id: branch.ref, kind: "finished", branch: shown, sessions, head: branch.commit };
    return { side, isOld: false, leftBy: sessions.length > 0 ? [] : own.map(({ checkoutId }) => checkoutId) };
  });
  return [...inCheckouts, ...onBranches];
}

/** A branch that was renamed is known by the commit at which the session left it. */
function withPresentName(record: WorkRecord, branches: Refs["branches"]): WorkRecord {
  if (record.branch === null || branches.has(record.branch)) return record;
  const renamed = [...branches.values()].find(({ commit }) => commit === record.head);
  return renamed ? { ...record, branch: renamed.name } : record;
}

function checkoutSource(
  { mainLine }: Setting,
  checkout: Checkout,
  scan: Scan | undefined,
  records: WorkRecord[],
): Source {
  const { id, path, workers, isOutOfReach } = checkout;
  const { snapshot, previous, changedAt = Date.now() } = scan ?? {};
  const branch = (snapshot ?? previous)?.branch ?? null;
  const isOnMainLine = branch !== null && mainLine.names.includes(branch);
  const ended = records.filter((record) =>
    branch === null || isOnMainLine
      ? record.checkoutId === id && record.branch === branch && (!isOnMainLine || changedAt - record.at < AFTER_END_MS)
      : record.branch === branch,
  );
  const kind = workers.length > 0 ? "live" : ended.length > 0 ? "finished" : "worktree";
  const unscanned = isOutOfReach ? "it is in another container" : NOT_SCANNED;
  const side: Side = {
    ...{ ...UNREAD, id, kind, checkout: path, branch },
    sessions: kind === "live" ? workers.map(sideSession) : sessionsOf(ended),
    ...(snapshot && { head: snapshot.head, tree: snapshot.tree }),
    problem: snapshot ? gapsIn(snapshot) : (scan?.problem ?? unscanned),
    isPending: (scan ? scan.isTransient : !isOutOfReach) || undefined,
  };
  const age = Date.now() - Math.max(changedAt, ended[0]?.at ?? 0);
  return { side, snapshot, isOld: kind !== "live" && age > (kind === "finished" ? KEPT_MS : RECENT_MS) };
}

function gapsIn({ leftOut, unreadable }: Snapshot): string | undefined {
  const folders = leftOut.includes("") ? "it" : pathList(leftOut);
  const gaps = [
    leftOut.length > 0 && `it has over ${MAX_NEW_FILES} untracked files, so those in ${folders} were left out`,
    unreadable.length > 0 && `${pathList(unreadable)} cannot be read`,
  ];
  return gaps.filter(Boolean).join("; ") || undefined;
}

function sessionsOf(records: readonly WorkRecord[]): SideSession[] {
  const sessions = records.map(({ session }) => session);
  return sessions.filter((each, index) => sessions.findIndex(isSame(each)) === index).slice(0, MOST_SESSIONS);
}

function isSame(session: SideSession): (other: SideSession) => boolean {
  return ({ author }) => author === session.author;
}

/** The commits that count as the main line where these sides are compared. */
export function tipsOf({ mainLine, own }: Setting, ...sources: Source[]): string[] {
  const withMainCheckout = sources.some(({ snapshot }) => snapshot?.isMain);
  return tipsFor(mainLine, withMainCheckout, own);
}

/** Adds the side's tree, and for all but the main line its baseline and files. */
export async function measure(setting: Setting, source: Source): Promise<Source> {
  const { scratch } = setting;
  const { side, snapshot } = source;
  const tree = side.tree ?? (side.head && (await treeOf(scratch, side.head)));
  if (!tree) return source;
  if (side.kind === "main") return { ...source, side: { ...side, tree } };
  const baseline = (side.head && (await baselineOf(scratch, side.head, tipsOf(setting, source)))?.tree) ?? null;
  const uncommitted = snapshot ? [...uncommittedIn(snapshot)] : [];
  const isInSubmodule = (path: string): boolean =>
    !!snapshot?.submodules.some((each) => path.startsWith(`${each.path}/`));
  const changes = baseline ? await changesBetween(scratch, baseline, tree) : [];
  const files = [
    ...changes.flatMap(({ from, path }) => [from, path]),
    ...uncommitted.flatMap(([path]) => (!baseline || isInSubmodule(path) ? path : [])),
  ];
  const uncopied = uncommitted.flatMap(([path, file]) => (file.uncopied ? path : []));
  const paths = { files: [...new Set(files)], uncommitted: uncommitted.map(([path]) => path), uncopied };
  return { ...source, side: { ...side, baseline, tree, ...paths } };
}

/** What a live session has committed in the main checkout is still its own work, so the side ends before that. */
export function mainSource({ own }: Setting, { ref, name, commit }: Branch): Source {
  const head = beforeOwn(commit, own);
  return { side: { ...UNREAD, id: ref, kind: "main", branch: name, sessions: [], head }, isOld: false };
}
