import { MAY_TAKE_WORK } from "../collisions/guard/classify.ts";
import type { SessionEvent } from "../hub/events.ts";

/** The event for a shell line that is about to run. Most lines need none, and open no project. */
export function beforeCommand(line: string, folder = "", call = ""): SessionEvent | undefined {
  return MAY_TAKE_WORK.test(line) ? { kind: "before-command", line, folder, call } : undefined;
}
