import { oneLine } from "./harmless.ts";
import { LIMITS, shorten } from "./limits.ts";

// Wording that is both written and recognized, or written in several places.

export const WORKING_ON = "Working on: ";

/** Stands in a join or resume line for the task of a session that has stated none. */
export const NO_TASK = "(not stated yet)";

/** The task that a join line, a resume line or a plain statement of it names. */
export function taskIn(message: string): string | undefined {
  const task = new RegExp(`^(?:Session \\w+\\. )?${WORKING_ON}(.+)`).exec(message)?.[1];
  return task === NO_TASK ? undefined : task;
}

export function withdrawnTitle(title: string): string {
  return shorten(`Withdrawn: ${oneLine(title)}`, LIMITS.title);
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** Whether the text has this name whole, and not as part of a longer one. */
export function hasWord(text: string, word: string): boolean {
  for (let at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + 1)) {
    if (!/\w/.test((text[at - 1] ?? "") + (text[at + word.length] ?? ""))) return true;
  }
  return false;
}
