import { messageOf } from "../errors.ts";
import type { Scratch } from "./scratch.ts";

const LACK = /unable to read|missing|bad object|not fetch|single revision|lazy fetching|transport .* not allowed/i;

/** Whether git failed only because this is a partial clone, and lacks an object. Any other failure is a real one. */
export function isUnfetched({ isPartial }: Scratch, error: unknown): boolean {
  return isPartial && LACK.test(messageOf(error));
}

/** The result of `attempt`, or of `fallback` where a partial clone lacks the objects for that. */
export function unlessUnfetched<T>(scratch: Scratch, attempt: Promise<T>, fallback: () => T | Promise<T>): Promise<T> {
  return attempt.catch((error) => {
    if (!isUnfetched(scratch, error)) throw error;
    return fallback();
  });
}
