import { rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { KhalaError } from "../../errors.ts";
import { workers } from "../../sessions/workers.ts";
import { tryOrLog, VITAL_JOBS } from "../../store/error-log.ts";
import { statOf } from "../../store/files.ts";
import { Lock } from "../../store/lock.ts";
import type { Place } from "../../store/place.ts";
import type { Project } from "../../store/project.ts";
import { overlapFolder } from "../compare/findings.ts";

// One process checks at a time. All share the scans, so none repeats another's work.

/** A suspended client holds up the others no longer than this. */
const EXPIRES_MS = 5000;
const RENEW_MS = 1000;
const RETRY_MS = 15;
const MOST_WAIT_MS = 120_000;

/** Another process took over while this one was suspended. What this one saw may be out of date, and was not saved. */
export class LockLost extends Error {}

export function checksFolder({ state }: Place): string {
  return join(state, "checks");
}

/** Undefined while another check runs. */
export function tryLock({ place }: Project): Lock | undefined {
  return Lock.take(join(checksFolder(place), "lock"), EXPIRES_MS);
}

export async function waitForLock(project: Project): Promise<Lock> {
  for (const start = performance.now(); performance.now() - start < MOST_WAIT_MS; await sleep(RETRY_MS)) {
    const lock = tryLock(project);
    if (lock) return lock;
  }
  const holder = Lock.holder(join(checksFolder(project.place), "lock"));
  throw new KhalaError(
    "unavailable",
    `Process ${holder} has been checking for conflicts for 2 minutes. Try again later.`,
  );
}

/** Keeps the lock while `use` runs, and then releases it. */
export async function holding<T>(project: Project, lock: Lock, use: () => Promise<T>): Promise<T> {
  const renew = (): unknown => tryOrLog(project.place, VITAL_JOBS.compare, () => lock.renew());
  const renewing = setInterval(renew, RENEW_MS).unref();
  try {
    return await use();
  } finally {
    clearInterval(renewing);
    release(project, lock);
  }
}

/** Copies of uncommitted files are kept no longer than a session needs them. A check under way sees to it itself. */
export function forgetIfDeserted(project: Project): void {
  const lock = statOf(overlapFolder(project.place)) && workers(project).length === 0 && tryLock(project);
  if (lock) release(project, lock);
}

function release(project: Project, lock: Lock): void {
  try {
    // Whoever took the lock over from a suspended process is using the folder now.
    if (workers(project).length === 0 && lock.held)
      rmSync(overlapFolder(project.place), { recursive: true, force: true, maxRetries: 3 });
  } finally {
    lock.release();
  }
}
