import { rosterOf } from "../../sessions/roster.ts";
import { logError, VITAL_JOBS } from "../../store/error-log.ts";
import type { Project } from "../../store/project.ts";

/** Lets the hook's answer go out first, and gathers the edits of one burst. */
const LEAST_DELAY_MS = 25;
const MOST_PAUSE_MS = 150;
const QUIET_DELAY_MS = 200;
const RETRY_MS = 10_000;

/** Runs checks between hooks. Only a hook sets it going, so an idle session has no timer and starts no git. */
export class Scheduler {
  readonly #project: Project;
  readonly #changed = new Set<string>();
  #askedAt = 0;
  #restUntil = 0;
  #timer: { handle: NodeJS.Timeout; at: number } | undefined;
  #running: Promise<void> | undefined;
  #isStopped = false;

  constructor(project: Project) {
    this.#project = project;
  }

  /** Every checkout gets a look after this call: `changed` at once, the others in their turn. */
  ask(changed?: string): void {
    this.#askedAt = Date.now();
    if (changed) this.#changed.add(changed);
    this.#schedule(changed ? 0 : this.#askedAt + QUIET_DELAY_MS);
  }

  async stop(): Promise<void> {
    this.#isStopped = true;
    clearTimeout(this.#timer?.handle);
    await this.#running;
  }

  #schedule(wanted: number): void {
    const at = Math.max(wanted, this.#restUntil, Date.now() + LEAST_DELAY_MS);
    if (this.#isStopped || this.#running || (this.#timer && this.#timer.at <= at)) return;
    clearTimeout(this.#timer?.handle);
    const start = (): void => {
      this.#timer = undefined;
      this.#running = this.#run().then((next) => {
        this.#running = undefined;
        if (this.#changed.size > 0) this.#schedule(0);
        else if (next !== undefined) this.#schedule(next);
      });
    };
    this.#timer = { handle: setTimeout(start, at - Date.now()).unref(), at };
  }

  /** Resolves to the time of the next round, if one is needed. */
  async #run(): Promise<number | undefined> {
    const [startedAt, askedAt, changed] = [Date.now(), this.#askedAt, [...this.#changed]];
    this.#changed.clear();
    let next: number | undefined;
    try {
      // Loaded only here: a session on its own never needs it.
      const hasCompany = rosterOf(this.#project).live().length > 1;
      if (hasCompany) next = await (await import("./run.ts")).checkRound(this.#project, changed, askedAt);
      if (changed.length > 0) this.#restUntil = Date.now() + Math.min(MOST_PAUSE_MS, Date.now() - startedAt);
    } catch (error) {
      logError(this.#project.place, VITAL_JOBS.compare, error);
      this.#restUntil = Date.now() + RETRY_MS;
    }
    return next ?? (this.#askedAt > askedAt ? Date.now() + QUIET_DELAY_MS : undefined);
  }
}
