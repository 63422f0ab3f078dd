import type { Feature } from "../sessions/feature.ts";
import { sessionOf } from "../sessions/siblings.ts";
import { subagentWorkers } from "../sessions/workers.ts";
import { VITAL_JOBS } from "../store/error-log.ts";
import { askForCheck, forgetIfDeserted, startCollisionWatch } from "./checks/background.ts";
import { checkFromHook } from "./checks/from-hook.ts";
import { stopEdit } from "./claims/guard.ts";
import { noteBranch } from "./edits/branch.ts";
import { noteCommandTimes } from "./edits/command-times.ts";
import { announceEdits, tellEdits } from "./edits/edits.ts";
import { removeExpiredResolutions } from "./resolve/store.ts";
import { tellConflicts, tellStalled } from "./warnings/conflicts.ts";
import { tellOfReadFiles } from "./warnings/first-read.ts";

export const collisions: Feature = {
  job: VITAL_JOBS.compare,
  start: startCollisionWatch,
  beforeEdit: stopEdit,

  onJoin(session) {
    noteBranch(session);
    removeExpiredResolutions(session.place);
  },

  onStep(session, step) {
    const { edited, commands, startCheck } = step;
    if (commands.length > 0) noteCommandTimes(session, step);
    noteBranch(
      session,
      commands.map(({ line }) => line),
    );
    if (edited.length > 0) announceEdits(session, edited);
    tellOfReadFiles(session, step.read);
    if (startCheck) checkFromHook(session, step, startCheck);
    else askForCheck(session.project, edited.length + commands.length > 0 ? session.profile.checkout : undefined);
  },

  onVisit(session) {
    askForCheck(session.project, session.profile.checkout);
    noteBranch(session);
  },

  beforeNews(session) {
    // A subagent may have finished before the check did, so its parent does not wait for it to hear first.
    const subagents = subagentWorkers(session.project).filter(({ subagent }) => subagent?.parentKey === session.key);
    for (const each of [session, ...(session.parent ? [] : subagents.map((one) => sessionOf(session.project, one)))]) {
      tellEdits(each);
      tellConflicts(each);
    }
  },

  onTurnEnd: tellStalled,
  onLeave: ({ project }) => forgetIfDeserted(project),
};
