import { statOf } from "../../store/files.ts";
import type { Project } from "../../store/project.ts";
import { listCheckouts } from "../compare/checkouts.ts";
import { Scans } from "../compare/scans.ts";
import { holding, LockLost, tryLock } from "./lock.ts";
import { Pace } from "./pace.ts";
import { planCheck } from "./plan.ts";
import { closeRequests, pendingRequests } from "./requests.ts";
import { Check } from "./run.ts";

/** How soon to try again while another process checks. */
const RETRY_MS = { least: 15, most: 300 };

/** Runs the background check that is due, if any. Returns the ms until it is worth calling again, if it is. */
export async function runDueCheck(project: Project, askedAt: number): Promise<number | undefined> {
  const { place } = project;
  // The lock would bring back the state of a project that was deleted.
  if (!place.git || !statOf(place.state)) return undefined;
  const waiting = pendingRequests(place);
  const isEdited = waiting.some(({ paths }) => paths);
  const shared = new Pace(place);
  const restMs = Math.min(shared.restFor("routine"), waiting.length > 0 ? shared.restFor("requested") : Infinity);
  if (!isEdited && restMs > 0) return restMs;
  const lock = tryLock(project);
  // The holder mostly sees to an edit itself, and on a busy machine many eager waiters would only slow it down.
  const retryMs = isEdited ? Math.max(RETRY_MS.least, (Date.now() - askedAt) / 2) : Infinity;
  if (!lock) return Math.min(retryMs, RETRY_MS.most);

  return holding(project, lock, async () => {
    const start = performance.now();
    const [requests, checkouts, pace] = [pendingRequests(place), listCheckouts(project), new Pace(place)];
    const isDeserted = checkouts.every(({ workers }) => workers.length === 0);
    closeRequests(requests.filter(({ checkoutId }) => isDeserted || !checkouts.some(({ id }) => id === checkoutId)));
    if (isDeserted) return undefined;
    const { orders, budget, waitMs } = planCheck(project, checkouts, requests, pace, askedAt);
    if (orders.length === 0) return waitMs;
    const check = new Check(project, checkouts, pace, lock);
    if (!isEdited && (await project.state(Scans).isSweepDue())) await check.sweep();
    const scanning = check.scanEach(orders);
    await (budget ? check.checkEditsDuring([scanning]) : scanning);
    await check.finish("live");
    pace.spend(performance.now() - start, budget);
    await check.savePace();
    return 0;
  }).catch((error) => {
    if (error instanceof LockLost) return RETRY_MS.most;
    throw error;
  });
}
