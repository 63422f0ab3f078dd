import { utimesSync } from "node:fs";
import { join } from "node:path";
import { checkoutId } from "../../git/checkout-id.ts";
import type { Step } from "../../sessions/feature.ts";
import type { Session } from "../../sessions/session.ts";
import { replaceFile, statOf } from "../../store/files.ts";
import { checksFolder } from "./lock.ts";
import { Pace } from "./pace.ts";
import { requestScan, type ScanRequest } from "./requests.ts";
import { Scheduler } from "./scheduler.ts";

/** How often the spawned hooks of all sessions together start a check for steps that changed nothing. */
const QUIET_CHECK_MS = 5000;

/** Asks for a scan of what the step changed. After a step that changed nothing, only the routine check may start. */
export function checkAfterStep(session: Session, { edited, editedElsewhere, commands, startCheck }: Step): void {
  const { project, place, worker } = session;
  if (!place.git) return;
  const requests: ScanRequest[] = [
    ...(edited.length > 0 ? [{ checkoutId: worker.checkoutId, paths: edited }] : []),
    ...(commands.length > 0 ? [{ checkoutId: worker.checkoutId }] : []),
    ...editedElsewhere.map(({ place: there, paths }) => ({ checkoutId: checkoutId(there), paths })),
  ];
  for (const request of requests) requestScan(place, request);
  // A spawned hook cannot wait for git, so it leaves the check to a process that outlives it by a moment.
  if (!startCheck) project.state(Scheduler).ask(requests.length > 0);
  else if (requests.length > 0 || takeQuietCheck(session)) startCheck(place.checkout);
}

/** Asks for a scan of the session's whole checkout, for when any file may have changed or a session came or went. */
export function checkCheckout({ project, place, worker }: Session): void {
  requestScan(place, { checkoutId: worker.checkoutId });
  project.state(Scheduler).ask(true);
}

function takeQuietCheck({ place }: Session): boolean {
  const file = join(checksFolder(place), "spawned");
  const startedAt = statOf(file)?.mtimeMs;
  if (Math.abs(Date.now() - (startedAt ?? 0)) < QUIET_CHECK_MS || new Pace(place).restFor("routine") > 0) return false;
  if (startedAt === undefined) replaceFile(file, "");
  else utimesSync(file, new Date(), new Date());
  return true;
}
