import type { Scratch } from "../../git/scratch.ts";
import type { Project } from "../../store/project.ts";
import { listCheckouts } from "../compare/checkouts.ts";
import type { PairScope } from "../compare/compare-all.ts";
import type { Findings } from "../compare/findings.ts";
import { Scans } from "../compare/scans.ts";
import { holding, LockLost, waitForLock } from "./lock.ts";
import { Pace } from "./pace.ts";
import { byUrgency } from "./plan.ts";
import { Check } from "./run.ts";

const SCANS_AT_ONCE = 4;
/** With the scope `live`, checkouts without a session are scanned only for this long. The next check goes on. */
const OTHERS_MS = 500;

/** A check that someone waits for, whatever the budgets say. `use` runs while its objects are sure to be there. */
export async function checkNow<T>(
  project: Project,
  scope: PairScope,
  use: (findings: Findings, scratch: Scratch) => T | Promise<T>,
): Promise<T> {
  const lock = await waitForLock(project);
  return holding(project, lock, async () => {
    const [checkouts, pace, scans] = [listCheckouts(project), new Pace(project.place), project.state(Scans)];
    const check = new Check(project, checkouts, pace, lock);
    if (await scans.isSweepDue()) await check.sweep();
    const reachable = checkouts.filter(({ isOutOfReach }) => !isOutOfReach);
    const [queue, start] = [byUrgency(project, reachable, pace), performance.now()];
    const scanQueue = async (): Promise<void> => {
      for (let next = queue.shift(); next; next = queue.shift()) {
        const isWanted = scope !== "live" || next.checkout.workers.length > 0 || performance.now() - start < OTHERS_MS;
        if (isWanted) await check.scan({ checkout: next.checkout });
      }
    };
    await check.checkEditsDuring(Array.from({ length: SCANS_AT_ONCE }, scanQueue));
    const findings = await check.finish(scope);
    await check.savePace();
    return use(findings, await scans.scratch());
  }).catch((error) => {
    if (error instanceof LockLost) return checkNow(project, scope, use);
    throw error;
  });
}
