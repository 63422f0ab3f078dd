import { rmSync } from "node:fs";
import { rosterOf } from "../../sessions/roster.ts";
import type { Project } from "../../store/project.ts";
import { overlapFolder } from "../compare/findings.ts";
import { Scheduler } from "./scheduler.ts";

class Running {
  scheduler: Scheduler | undefined;
}

/** Runs in a long-lived process while it has live sessions. Returns a function that stops it. */
export function startCollisionWatch(project: Project): () => Promise<void> {
  const scheduler = new Scheduler(project);
  project.state(Running).scheduler = scheduler;
  scheduler.ask();
  return async () => {
    project.state(Running).scheduler = undefined;
    await scheduler.stop();
    forgetIfDeserted(project);
  };
}

/** Copies of uncommitted files are kept no longer than someone needs them. */
export function forgetIfDeserted(project: Project): void {
  if (rosterOf(project).live().length < 2)
    rmSync(overlapFolder(project.place), { recursive: true, force: true, maxRetries: 3 });
}

/** Asks this process's background work, if it has any, for a check. With a checkout, that one is known to have changed. */
export function askForCheck(project: Project, checkout?: string): void {
  project.state(Running).scheduler?.ask(checkout);
}
