import { setTimeout as sleep } from "node:timers/promises";

/** Waits `ms`, or until `signal` aborts. */
export function pause(ms: number, signal: AbortSignal): Promise<void> {
  // The abort is the only rejection.
  return sleep(ms, undefined, { signal }).catch(() => undefined);
}
