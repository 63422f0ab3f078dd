import { oneLine } from "./harmless.ts";
import { LIMITS, shorten } from "./limits.ts";

// Wording that is both written and recognized, or written in several places.

export const WORKING_ON = "Working on: ";

/** The task that a join line, a resume line or a plain statement of it names. */
export function taskIn(message: string): string | undefined {
  return new RegExp(`^(?:Session \\w+\\. )?${WORKING_ON}(.+)`).exec(message)?.[1];
}

export function withdrawnTitle(title: string): string {
  return shorten(`Withdrawn: ${oneLine(title)}`, LIMITS.title);
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
