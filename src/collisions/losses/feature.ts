import { workingFiles } from "../../git/working-files.ts";
import type { Feature } from "../../sessions/feature.ts";
import { postNote } from "../../sessions/inbox.ts";
import { rosterOf } from "../../sessions/roster.ts";
import type { Session } from "../../sessions/session.ts";
import { tryOrLog } from "../../store/error-log.ts";
import { hasNoHooks } from "../guard/owners.ts";
import { endRuns, type Run } from "../guard/runs.ts";
import type { Doing } from "./causes.ts";
import { KEEP_JOB, keepFiles, keepUncommitted } from "./keep.ts";
import { reviewWork } from "./review.ts";
import { StepCommands } from "./step-commands.ts";
import { expireKeptWork, keptWorkOf, ownerOf } from "./store.ts";
import { causedNotice } from "./wording.ts";

export const losses: Feature = {
  job: KEEP_JOB,
  onJoin: ({ project }) => expireKeptWork(project),

  // After the edit, a loss just before it would pass for the edit's doing.
  beforeEdit(session, paths) {
    for (const owner of [session, ...ownersAmong(session, neighboursOf(session))]) reviewWork(owner, { paths });
    return undefined;
  },

  onStep(session, step) {
    const { place } = session;
    const doing = { actor: session, commands: new StepCommands(step, place.checkout) };
    const runs = endRuns(session, step.to);
    // First, so that the review finds these files as they were kept.
    for (const each of [{ place, paths: step.edited }, ...step.editedElsewhere]) {
      tryOrLog(place, KEEP_JOB, () => keepFiles(session, each.place, each.paths, "edit"));
    }
    reviewWork(session, { doing });
    keepFiles(session, place, doing.commands.written(), "command");
    if (step.commands.length + runs.length > 0) reviewSiblings(doing, runs);
  },

  onVisit(session) {
    const { project, place } = session;
    reviewWork(session);
    if (!place.git || !hasNoHooks(session.worker)) return;
    // They may have copies of the same files, which must not fall behind.
    const alike = ownersAmong(session, neighboursOf(session)).filter(({ worker }) => hasNoHooks(worker));
    for (const owner of alike) reviewWork(owner, { isOwnerBusy: true });
    const paths = workingFiles(place.checkout).map(({ path }) => path);
    keepUncommitted(project, place.checkout, paths);
  },

  onLeave(session) {
    const { project, worker } = session;
    reviewWork(session);
    const store = keptWorkOf(project, worker.author);
    const drop = [...store.read().files.keys()];
    if (drop.length > 0) store.change({ drop }, store.version);
    expireKeptWork(project);
  },
};

/** Records at once what a session's commands did to others, whose own next step may be far off. */
function reviewSiblings(doing: Doing, runs: readonly Run[]): void {
  const { actor } = doing;
  const hit = runs.flatMap(({ taken }) => Object.keys(taken));
  for (const owner of ownersAmong(actor, [...hit, ...neighboursOf(actor)])) {
    for (const loss of reviewWork(owner, { doing, isOwnerBusy: true })) {
      postNote(actor, { key: `caused ${loss.id}`, notice: causedNotice(owner.worker, loss) });
    }
  }
}

/** The `author` of each session in the same checkout. */
function neighboursOf({ project, worker }: Session): string[] {
  const live = rosterOf(project).live();
  return live.filter(({ checkoutId }) => checkoutId === worker.checkoutId).map(({ author }) => author);
}

/** Those that have kept files, without the session itself. */
function ownersAmong({ project, worker }: Session, authors: readonly string[]): Session[] {
  return [...new Set(authors)].flatMap((author) => (author === worker.author ? [] : (ownerOf(project, author) ?? [])));
}
