import type { Step } from "../../sessions/feature.ts";
import { perWorker, plainState } from "../../sessions/journal.ts";
import type { Session } from "../../sessions/session.ts";

/** File times come from a clock that lags by a tick. */
export const TICK_MS = 10;

/** When a session's shell commands ran, as far as no check has scanned the files since. */
export const COMMANDS = perWorker(
  plainState<{ span: readonly [from: number, to: number] | null }>("commands", { span: null }),
);

export function noteCommandTimes(session: Session, { from, to }: Step): void {
  const journal = session.journal(COMMANDS);
  journal.add({ span: [journal.read().span?.[0] ?? from, to] });
}
