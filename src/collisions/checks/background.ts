import { rosterOf } from "../../sessions/roster.ts";
import type { Project } from "../../store/project.ts";
import { forgetFindings } from "../compare/findings.ts";
import { Lookout } from "./scheduler.ts";

const lookouts = new WeakMap<Project, Lookout>();

/** Runs in a long-lived process while it has live sessions. Returns a function that stops it. */
export function startCollisionWatch(project: Project): () => Promise<void> {
  const lookout = new Lookout(project);
  lookouts.set(project, lookout);
  lookout.ask();
  return async () => {
    lookouts.delete(project);
    await lookout.stop();
    forgetIfDeserted(project);
  };
}

/** Copies of uncommitted files are kept no longer than someone needs them. */
export function forgetIfDeserted(project: Project): void {
  if (rosterOf(project).live().length < 2) forgetFindings(project.place);
}

/** Asks this process's background work, if it has any, for a check. With a checkout, that one is known to have changed. */
export function askForCheck(project: Project, checkout?: string): void {
  lookouts.get(project)?.ask(checkout);
}
