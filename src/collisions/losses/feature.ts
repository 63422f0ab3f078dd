import { locate } from "../../git/locate.ts";
import { workingFiles } from "../../git/working-files.ts";
import type { Feature, Step } from "../../sessions/feature.ts";
import { postNote } from "../../sessions/inbox.ts";
import { rosterOf } from "../../sessions/roster.ts";
import type { Session } from "../../sessions/session.ts";
import { sessionOf } from "../../sessions/siblings.ts";
import { workers } from "../../sessions/workers.ts";
import type { Project } from "../../store/project.ts";
import { hasNoHooks, sharesOf } from "../guard/owners.ts";
import { runsOf } from "../guard/runs.ts";
import { StepCommands } from "./causes.ts";
import { KEEP_JOB, keepFiles } from "./keep.ts";
import { reviewWork } from "./review.ts";
import { expireKeptWork, keptWorkOf, ownerOf } from "./store.ts";
import { causedNotice } from "./wording.ts";

export const losses: Feature = {
  job: KEEP_JOB,
  onJoin: ({ project }) => expireKeptWork(project),

  // After the edit, a loss just before it would pass for the edit's doing.
  beforeEdit: (session) => void reviewWork(session, { actor: session }),

  onStep(session, step) {
    const commands = new StepCommands(step.commands, [step.cwd, session.place.checkout]);
    try {
      reviewWork(session, { actor: session, commands, edited: step.edited });
    } finally {
      if (step.edited.length > 0) keepFiles(session, session.place, step.edited);
    }
    if (step.commands.length > 0) reviewSiblings(session, step, commands);
  },

  onVisit(session) {
    const { project, place } = session;
    reviewWork(session, { actor: session });
    if (!place.git || !hasNoHooks(session.worker)) return;
    const paths = workingFiles(place.checkout).map(({ path }) => path);
    keepUncommitted(project, place.checkout, paths);
  },

  onLeave(session) {
    const { project, worker } = session;
    reviewWork(session, { actor: session });
    const store = keptWorkOf(project, worker.author);
    const drop = [...store.read().files.keys()];
    if (drop.length > 0) store.change({ drop }, store.version);
    expireKeptWork(project);
  },
};

/** Keeps the files that a scan found uncommitted, which is how those that shell commands wrote become known. */
export function keepUncommitted(project: Project, checkout: string, paths: readonly string[]): void {
  if (paths.length === 0) return;
  const place = locate(checkout);
  for (const share of sharesOf(project, workers(project), { checkout, paths })) {
    const owner = sessionOf(project, share.owner);
    reviewWork(owner, { isKnownOnly: true });
    keepFiles(owner, place, share.paths, "if new");
  }
}

/** Records at once what a session's commands did to others, whose own next step may be far off. */
function reviewSiblings(actor: Session, { from }: Step, commands: StepCommands): void {
  const { project, worker } = actor;
  const hit = runsOf(actor).flatMap(({ at, taken }) => (at >= from ? Object.keys(taken) : []));
  const near = rosterOf(project)
    .live()
    .filter(({ checkoutId }) => checkoutId === worker.checkoutId);
  for (const author of new Set([...hit, ...near.map((member) => member.author)])) {
    const owner = author === worker.author ? undefined : ownerOf(project, author);
    if (!owner) continue;
    for (const loss of reviewWork(owner, { actor, commands, isKnownOnly: true })) {
      if (loss.by === worker.name)
        postNote(actor, { key: `caused ${loss.id}`, notice: causedNotice(owner.worker, loss) });
    }
  }
}
