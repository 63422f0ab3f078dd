import { setTimeout as sleep } from "node:timers/promises";
import { logError, VITAL_JOBS } from "../../store/error-log.ts";
import type { Project } from "../../store/project.ts";
import { forgetIfDeserted } from "./lock.ts";
import { pendingRequests } from "./requests.ts";

/** Lets the hook's answer go out first, and gathers the edits of one burst. */
const LEAST_DELAY_MS = 10;
const QUIET_DELAY_MS = 200;
const RETRY_MS = 10_000;
/** Checks stop this long after the last sign of activity, even where a large project is not through them all. */
const IDLE_AFTER_MS = 60_000;
/** `checkWhatIsDue` waits no longer than this for a requested scan to be affordable. */
const MOST_LINGER_MS = 3000;

/**
 * The one way to a background check, for servers, spawned hooks, the dashboard and sync. What is scanned when is shared
 * by all processes: see `planCheck`. Only `ask` sets it going, so an idle session has no timer and starts no git.
 */
export class Scheduler {
  readonly #project: Project;
  #users = 0;
  /** These times are on the monotonic clock, which setting the time does not move. */
  #askedAt = 0;
  #restUntil = 0;
  #timer: { handle: NodeJS.Timeout; at: number } | undefined;
  #running: Promise<void> | undefined;
  #wantedAt = Infinity;

  constructor(project: Project) {
    this.#project = project;
  }

  /** For a long-lived process. Until then `ask` does nothing. Returns a function that stops it. */
  start(): () => Promise<void> {
    this.#users++;
    this.ask();
    return async () => {
      if (--this.#users > 0) return;
      clearTimeout(this.#timer?.handle);
      this.#timer = undefined;
      await this.#running;
      forgetIfDeserted(this.#project);
    };
  }

  /** Every checkout is scanned in its turn after this call. `hasRequest` says that a scan was just requested. */
  ask(hasRequest = false): void {
    if (this.#users === 0) return;
    this.#askedAt = performance.now();
    this.#schedule(this.#askedAt + (hasRequest ? LEAST_DELAY_MS : QUIET_DELAY_MS));
  }

  /** For a process that a hook started, or that has a timer of its own: runs the checks that are due. Never rejects. */
  async checkWhatIsDue(): Promise<void> {
    this.#askedAt = performance.now();
    if (this.#askedAt < this.#restUntil) return;
    for (let waitMs = await this.#check(); waitMs !== undefined; waitMs = await this.#check()) {
      const hasRequests = pendingRequests(this.#project.place).length > 0;
      if (waitMs > (hasRequests ? MOST_LINGER_MS : 0)) return;
      await sleep(waitMs);
    }
  }

  #schedule(wanted: number): void {
    const at = Math.max(wanted, this.#restUntil);
    if (this.#running) this.#wantedAt = Math.min(this.#wantedAt, at);
    if (this.#users === 0 || this.#running || (this.#timer && this.#timer.at <= at)) return;
    clearTimeout(this.#timer?.handle);
    const run = (): void => {
      [this.#timer, this.#wantedAt] = [undefined, Infinity];
      this.#running = this.#check().then((waitMs = Infinity) => {
        this.#running = undefined;
        const next = Math.min(this.#wantedAt, performance.now() + Math.max(waitMs, LEAST_DELAY_MS));
        if (next < Infinity) this.#schedule(next);
      });
    };
    this.#timer = { handle: setTimeout(run, Math.max(0, at - performance.now())).unref(), at };
  }

  /** Resolves to the ms until the next check, if one is needed. */
  async #check(): Promise<number | undefined> {
    const idleMs = performance.now() - this.#askedAt;
    if (idleMs > IDLE_AFTER_MS) return undefined;
    try {
      // Loaded only here, since hooks and most commands never need it.
      const { runDueCheck } = await import("./due.ts");
      return await runDueCheck(this.#project, Date.now() - idleMs);
    } catch (error) {
      logError(this.#project.place, VITAL_JOBS.compare, error);
      this.#restUntil = performance.now() + RETRY_MS;
      return RETRY_MS;
    }
  }
}
