import type { InsightEntry } from "../../format/entries.ts";
import { hash } from "../../format/hash.ts";
import { redacted } from "../../insights/cards.ts";
import { findInsight, insightsAbout } from "../../insights/lookup.ts";
import { activityOf } from "../../sessions/activity.ts";
import { postNote } from "../../sessions/inbox.ts";
import { perWorker, plainState } from "../../sessions/journal.ts";
import type { Profile } from "../../sessions/roster.ts";
import type { Session } from "../../sessions/session.ts";
import { workers } from "../../sessions/workers.ts";
import { stampOf, statOf } from "../../store/files.ts";
import type { Project } from "../../store/project.ts";
import { findingsFile, overlapFolder, readFindings } from "../compare/findings.ts";
import { meetingsOf } from "../compare/meetings.ts";
import type { FileSide } from "../compare/merge.ts";
import { touches } from "../compare/regions.ts";
import { branchName } from "../edits/branch.ts";
import { logShared } from "../edits/edits.ts";
import type { Clash } from "./wording.ts";
import { conflictWords, LISTED_CLASHES } from "./wording.ts";

/** The open conflicts that a session has heard of, by the other's `author` and then by file. */
type Heard = Record<string, [path: string, origin: FileSide["origin"]][]>;

const WARNED = perWorker(
  plainState<{ findingsStamp: string; heard: Heard }>("conflicts", { findingsStamp: "", heard: {} }),
);

const MOST_INSIGHTS = 2;

export function heardConflicts(session: Session): Heard {
  return session.journal(WARNED).read().heard;
}

/** Queues a warning for each sibling with which the latest check found a new conflict. Usually costs one `stat`. */
export function tellConflicts(session: Session): void {
  const { project, worker } = session;
  const journal = session.journal(WARNED);
  const home = overlapFolder(project.place);
  const stat = statOf(findingsFile(home));
  const stamp = stampOf(stat);
  if (!stat || stamp === journal.read().findingsStamp) return;

  const isAlone = workers(project).filter(({ checkoutId }) => checkoutId === worker.checkoutId).length === 1;
  const before = heardConflicts(session);
  const heard = { ...before };
  const shared = new Set<string>();
  for (const { other, overlaps } of meetingsOf(session, readFindings(home))) {
    if (!other) continue;
    // Edits that a hook reported have had their line already, if they were due one.
    for (const { ours, theirs } of overlaps) {
      const isOneFile = !ours.part || ours.path === theirs.path;
      if (isOneFile && isAlone && !activityOf(session).edits.has(ours.path)) shared.add(ours.path);
    }
    const clashes = overlaps.filter(({ conflict }) => conflict);
    const known = new Map(before[other.author]);
    const fresh = clashes.filter(({ ours }) => isNew(ours.origin, known.get(subjectOf(ours))));
    heard[other.author] = clashes.map(({ ours }) => [subjectOf(ours), ours.origin]);
    if (fresh.length > 0) postNote(session, { key: hash(stamp + other.author), ...wordsFor(project, other, fresh) });
  }
  const isSame = JSON.stringify(heard) === JSON.stringify(before);
  journal.add({ findingsStamp: stamp, ...(!isSame && { heard }) });
  logShared(session, [...shared]);
}

/** A name or number is told once, however many files come to use it. */
function subjectOf({ path, part }: FileSide): string {
  return part ? `\0${part.name}` : path;
}

/** A conflict that grows or moves is the same one. After a rebase its places cannot be compared, only counted. */
function isNew(now: FileSide["origin"], before: FileSide["origin"] | undefined): boolean {
  if (!before) return true;
  if (now.blob !== before.blob) return now.spans.length > before.spans.length;
  return now.spans.some((span) => !before.spans.some((old) => touches(span, old)));
}

function wordsFor(project: Project, other: Profile, clashes: readonly Clash[]): ReturnType<typeof conflictWords> {
  const { git } = project.place;
  const branch = branchName({ git: git && other.gitFolder ? { ...git, folder: other.gitFolder } : undefined });
  const paths = clashes.slice(0, LISTED_CLASHES).flatMap(({ ours, theirs }) => [theirs.path, ours.path]);
  const isTheirs = ({ id, session, meta, retracts }: InsightEntry): boolean =>
    (meta.by === undefined ? session === other.name : meta.by === other.author) &&
    retracts.length === 0 &&
    !findInsight(project, id)?.endedBy;
  const docs = insightsAbout(project, paths).flatMap((about) => about.find(({ entry }) => isTheirs(entry)) ?? []);
  const insights = [...new Set(docs)].slice(0, MOST_INSIGHTS).map((doc) => redacted(doc).entry);
  return conflictWords({ ...other, branch }, clashes, insights);
}
