import { existsSync } from "node:fs";
import { locate } from "../git/locate.ts";
import { sessionFolder } from "../sessions/roster.ts";
import { sessionKey } from "../sessions/session.ts";
import { logError, loggedErrors, markErrorTold, tryOrLog, VITAL_JOBS } from "../store/error-log.ts";
import type { Place } from "../store/place.ts";
import { inline } from "../text/quote.ts";
import type { Caller } from "./events.ts";

/** One failure may be a passing one. */
const FAILURES_BEFORE_NOTICE = 3;
/** An error that has not happened for this long has stopped. */
const RECENT_MS = 15 * 60_000;

/** Logs a hook's failure. If the caller's session has joined and this keeps happening, returns a notice for its user. */
export function reportFailure({ host, id, cwd }: Caller, error: unknown, known?: Place): string | undefined {
  const place = known ?? tryOrLog(undefined, "find a session's project", () => locate(cwd));
  if (!place) return undefined;
  logError(place, VITAL_JOBS.deliver, error);
  const key = sessionKey(host, id);
  // Opening the project may be the very thing that fails, so only the session's folder is asked for.
  return existsSync(sessionFolder(place, key)) ? failureNotice(place, key) : undefined;
}

/** Tells a session's user, once for each job, that delivery or the checks keep failing. */
export function failureNotice(place: Place, key: string): string | undefined {
  const errors = loggedErrors(place).filter(({ root }) => root === place.root);
  for (const job of Object.values(VITAL_JOBS)) {
    const all = errors.filter((error) => error.job === job);
    const latest = all.at(-1);
    const count = all.reduce((sum, error) => sum + error.count, 0);
    if (!latest || count < FAILURES_BEFORE_NOTICE || Date.now() - latest.lastAt > RECENT_MS) continue;
    if (all.some(({ toldTo }) => toldTo?.includes(key)) || !markErrorTold(place, latest, key)) continue;
    return `Khala keeps failing to ${job}: ${inline(latest.message)} Run \`khala doctor\` in a terminal.`;
  }
  return undefined;
}
