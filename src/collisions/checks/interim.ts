import { setTimeout as sleep } from "node:timers/promises";
import { logError, VITAL_JOBS } from "../../store/error-log.ts";
import type { Project } from "../../store/project.ts";
import { listCheckouts } from "../compare/checkouts.ts";
import type { Pace } from "./pace.ts";
import { editOrders } from "./plan.ts";
import { pendingRequests } from "./requests.ts";
import { Check } from "./run.ts";

const POLL_MS = 25;

/**
 * Waits for scans of whole checkouts, and checks the edits that any session makes meanwhile. One such scan can take
 * many seconds where the disk is cold, and no other process can check, since the caller holds the lock.
 */
export async function checkingEditsDuring(project: Project, pace: Pace, scans: Promise<unknown>[]): Promise<void> {
  // After one has failed, the others must still end before the lock is released.
  const ended = Promise.allSettled(scans);
  while (!(await Promise.race([ended, sleep(POLL_MS, undefined, { ref: false })]))) {
    await checkEdits(project, pace).catch((error) => logError(project.place, VITAL_JOBS.compare, error));
  }
  await Promise.all(scans);
}

async function checkEdits(project: Project, pace: Pace): Promise<void> {
  const requests = pendingRequests(project.place).filter(({ paths }) => paths);
  if (requests.length === 0) return;
  const checkouts = listCheckouts(project);
  const orders = editOrders(project, checkouts, requests);
  if (orders.length === 0) return;
  const check = new Check(project, checkouts, pace);
  await check.scanEach(orders);
  await check.finishInterim();
}
