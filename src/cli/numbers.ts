import { InvalidArgumentError } from "@commander-js/extra-typings";
import { parseSince, SINCE_ADVICE } from "../text/duration.ts";

/** A parser for an option's value. */
export function wholeNumber(least: number, most = Infinity): (value: string) => number {
  return (value) => {
    if (/^\d+$/.test(value) && Number(value) >= least && Number(value) <= most) return Number(value);
    const range = most === Infinity ? `of ${least} or more` : `from ${least} to ${most}`;
    throw new InvalidArgumentError(`Give a whole number ${range}.`);
  };
}

/** The parser of `--since`. */
export function pastTime(value: string): Date {
  const since = parseSince(value);
  if (since) return since;
  throw new InvalidArgumentError(SINCE_ADVICE);
}
