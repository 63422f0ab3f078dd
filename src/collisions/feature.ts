import type { Feature } from "../sessions/feature.ts";
import { sessionOf } from "../sessions/siblings.ts";
import { subagentWorkers } from "../sessions/workers.ts";
import { VITAL_JOBS } from "../store/error-log.ts";
import { forgetIfDeserted } from "./checks/lock.ts";
import { Scheduler } from "./checks/scheduler.ts";
import { checkAfterStep, checkCheckout } from "./checks/triggers.ts";
import { noteBranch, noteWork } from "./edits/branch.ts";
import { noteCommandTimes } from "./edits/command-times.ts";
import { announceEdits, announceEditsElsewhere, tellEdits } from "./edits/edits.ts";
import { removeExpiredResolutions } from "./resolve/store.ts";
import { tellConflicts, tellStalled } from "./warnings/conflicts.ts";
import { tellOfReadFiles } from "./warnings/first-read.ts";
import { tellNotCompared } from "./warnings/not-compared.ts";

export const collisions: Feature = {
  job: VITAL_JOBS.compare,
  start: (project) => project.state(Scheduler).start(),

  onJoin(session) {
    noteBranch(session);
    noteWork(session);
    checkCheckout(session);
    removeExpiredResolutions(session.place);
  },

  onStep(session, step) {
    const { edited, commands } = step;
    if (commands.length > 0) noteCommandTimes(session, step);
    noteBranch(
      session,
      commands.map(({ line }) => line),
    );
    if (edited.length > 0) announceEdits(session, edited);
    for (const files of step.editedElsewhere) announceEditsElsewhere(session, files, step.to);
    if (edited.length + commands.length > 0) noteWork(session);
    checkAfterStep(session, step);
    tellOfReadFiles(session, step.read);
  },

  onVisit(session) {
    noteBranch(session);
    noteWork(session);
    checkCheckout(session);
  },

  beforeNews(session) {
    // A subagent may have finished before the check did, so its parent does not wait for it to hear first.
    const subagents = subagentWorkers(session.project).filter(({ subagent }) => subagent?.parentKey === session.key);
    for (const each of [session, ...(session.parent ? [] : subagents.map((one) => sessionOf(session.project, one)))]) {
      tellEdits(each);
      tellConflicts(each);
      tellNotCompared(each);
    }
  },

  onTurnEnd: tellStalled,

  onLeave(session) {
    noteWork(session);
    checkCheckout(session);
    forgetIfDeserted(session.project);
  },
};
