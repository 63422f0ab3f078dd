import { hash } from "../../format/hash.ts";
import { activityOf } from "../../sessions/activity.ts";
import { type Note, postNote, withdrawNotes } from "../../sessions/inbox.ts";
import type { Session } from "../../sessions/session.ts";
import { workers } from "../../sessions/workers.ts";
import { type Findings, isLeftBranch } from "../compare/findings.ts";
import { type Meeting, meetingsOf, type SidedOverlap } from "../compare/meetings.ts";
import type { FileSide } from "../compare/merge.ts";
import { touches } from "../compare/regions.ts";
import { logShared } from "../edits/edits.ts";
import { resolvePhrases } from "../resolve-phrases.ts";
import {
  goneWords,
  handOverWords,
  parentAdvice,
  roleAdvice,
  settledWords,
  stalledNotice,
  unionAdvice,
} from "./advice.ts";
import { type Dispute, disputesOf, MAIN_LINE, pathsIn } from "./disputes.ts";
import { isList } from "./file-order.ts";
import { type Heard, WARNED } from "./heard.ts";
import { findingsStamp, latestFindings } from "./latest.ts";
import { assignmentOf, forgetAssignment, markUserTold } from "./resolver.ts";
import { conflictWords } from "./wording.ts";

const MOST_NOTES = 10;

/** Tells a session how its conflicts have changed, and who is to resolve them. Without any, it costs one `stat`. */
export function tellConflicts(session: Session): void {
  const { project } = session;
  const journal = session.journal(WARNED);
  const { findingsStamp: seen, parties: before } = journal.read();
  const stamp = findingsStamp(project);
  // Who resolves changes without a check, when a turn ends.
  if (!stamp || (stamp === seen && Object.values(before).every(({ open }) => open.length === 0))) return;

  const findings = latestFindings(project);
  const meetings = meetingsOf(session, findings);
  const disputes = disputesOf(meetings);
  // Two hooks that find the same change post it under one key.
  const post: Post = (party, words) => {
    const key = hash(JSON.stringify([stamp, party, before[party], words]));
    postNote(session, { key, ...words });
    return key;
  };
  const landed = disputes.flatMap(({ key, theirSide, open, resolved }) =>
    key === MAIN_LINE || isLeftBranch(theirSide) ? pathsIn([...open, ...resolved]) : [],
  );
  const parties = { ...before };
  for (const dispute of disputes) {
    const heard = tellDispute(session, findings, dispute, before[dispute.key], post, landed);
    if (heard.open.length + heard.resolved.length > 0) parties[dispute.key] = heard;
    else delete parties[dispute.key];
  }
  // A party that is there but was not compared, as in the middle of a rebase, keeps its conflicts.
  const isCompared = findings.sides.some(({ id, tree }) => id === session.worker.checkoutId && tree);
  for (const [key, { name, sideId, open, notes }] of Object.entries(before)) {
    if (!isCompared || disputes.some((each) => each.key === key) || findings.sides.some(({ id }) => id === sideId))
      continue;
    withdrawNotes(session, notes);
    if (open.some(({ path }) => !landed.includes(path))) post(key, goneWords(name));
    delete parties[key];
  }
  const isSame = JSON.stringify(parties) === JSON.stringify(before);
  if (stamp !== seen || !isSame) journal.add({ findingsStamp: stamp, ...(!isSame && { parties }) });
  if (stamp !== seen) logShared(session, unreportedShared(session, meetings));
}

type Post = (party: string, words: Omit<Note, "key">) => string;

/** `landed` are the files in which the session conflicts with where a sibling's work may have moved: the main line, or a branch that it left. */
function tellDispute(
  session: Session,
  findings: Findings,
  dispute: Dispute,
  before: Heard | undefined,
  post: Post,
  landed: readonly string[],
): Heard {
  const { project, worker } = session;
  const { key, party, open, comparison } = dispute;
  const known = new Map(before?.open.map((side) => [subjectOf(side), side]));
  const resolved = pathsIn(dispute.resolved);
  const settled = resolved.filter((path) => !before?.resolved.includes(path));
  const heard = {
    name: party.name,
    sideId: dispute.theirSide.id,
    resolved,
    open: open.map(({ ours: { path, origin, part } }) => ({ path, origin, part })),
  };
  // What has not arrived is out of date once all is settled, and again when a conflict opens.
  const hasTurned = (known.size === 0) !== (open.length === 0);
  if (hasTurned) withdrawNotes(session, before?.notes ?? []);
  const notes = hasTurned ? [] : [...(before?.notes ?? [])];
  const isOwnWork = comparison.resolutions?.by === worker.name;
  const settledNotes = settled.length > 0 ? [post(key, settledWords(dispute, settled, isOwnWork))] : [];
  if (open.length === 0) {
    if (known.size > 0) forgetAssignment(project, comparison);
    const isElsewhere = ({ path }: { path: string }): boolean =>
      resolved.includes(path) || (key !== MAIN_LINE && landed.includes(path));
    if (![...known.values()].every(isElsewhere)) post(key, goneWords(party.name));
    return { ...heard, notes: [...notes, ...settledNotes].slice(-MOST_NOTES) };
  }

  const assignment = assignmentOf(project, findings, comparison);
  const isOwn = assignment?.side === dispute.ourSide.id;
  const role = !isOwn ? "theirs" : assignment.isUserTold || before?.role === "reminded" ? "reminded" : "own";
  const fresh = open.filter(({ ours }) => isNew(ours.origin, known.get(subjectOf(ours))?.origin));
  const phrases = resolvePhrases(session.channel, session.name);
  const notesBefore = notes.length;
  if (fresh.length > 0) {
    const advice = [roleAdvice(party.name, isOwn, phrases), ...newLists(session, fresh).map(unionAdvice)].join("\n");
    notes.push(post(key, { ...conflictWords(project, dispute, fresh), advice }));
    if (session.parent && worker.subagent && isOwn) {
      postNote(session.parent, { key: `resolve for ${worker.author}`, advice: parentAdvice(worker.checkout) });
    }
  } else if (role !== before?.role && worker.state === "working") {
    notes.push(post(key, handOverWords(party.name, pathsIn(open), isOwn, phrases)));
  }
  return { ...heard, role: notes.length > notesBefore ? role : before?.role, notes: notes.slice(-MOST_NOTES) };
}

/** A name or number is told once, however many files come to use it. */
function subjectOf({ path, part }: Pick<FileSide, "path" | "part">): string {
  return part ? `\0${part.name}` : path;
}

/** A conflict that grows or moves is the same one. After a rebase its places cannot be compared, only counted. */
function isNew(now: FileSide["origin"], before: FileSide["origin"] | undefined): boolean {
  if (!before) return true;
  if (now.blob !== before.blob) return now.spans.length > before.spans.length;
  return now.spans.some((span) => !before.spans.some((old) => touches(span, old)));
}

/** The files to which both sides only add lines, each once in a session. */
function newLists(session: Session, conflicts: readonly SidedOverlap[]): string[] {
  const journal = session.journal(WARNED);
  const { lists } = journal.read();
  const onlyAdds = ({ origin: { spans } }: FileSide): boolean =>
    spans.length > 0 && spans.every(([start, end]) => start === end);
  const appended = conflicts.filter(({ kind, ours, theirs }) => kind === "edit" && onlyAdds(ours) && onlyAdds(theirs));
  const paths = pathsIn(appended)
    .filter((path) => isList(path) && !lists.includes(path))
    .slice(0, 2);
  if (paths.length > 0) journal.add({ lists: [...lists, ...paths] });
  return paths;
}

/** Edits that a hook reported have had their line in the stream already, if they were due one. */
function unreportedShared(session: Session, meetings: readonly Meeting[]): string[] {
  const { project, worker } = session;
  if (workers(project).filter(({ checkoutId }) => checkoutId === worker.checkoutId).length > 1) return [];
  const met = meetings.flatMap(({ other, overlaps }) => (other ? overlaps : []));
  const paths = pathsIn(met.filter(({ ours, theirs }) => !ours.part || ours.path === theirs.path));
  return paths.filter((path) => !activityOf(session).edits.has(path));
}

/** For the user, once, when a turn ends with a conflict open and nobody at work on it. */
export function tellStalled(session: Session): string | undefined {
  const { project } = session;
  const findings = latestFindings(project);
  const stalled = disputesOf(meetingsOf(session, findings)).flatMap(({ party, open, comparison }) => {
    const assignment = open.length > 0 ? assignmentOf(project, findings, comparison) : undefined;
    if (!assignment?.isStalled || assignment.isUserTold) return [];
    markUserTold(project, comparison, assignment);
    return stalledNotice(party.name, pathsIn(open));
  });
  return stalled.slice(0, 3).join("\n") || undefined;
}
