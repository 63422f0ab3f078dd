const LEAST_MS = 4000;
/** Each kind of work for the page gets at most one part in this many of the time. */
const MS_PER_COST = 25;

/** When work that began at `start` and has just ended may be done again. Both are on the monotonic clock. */
export function restAfter(start: number): number {
  return start + Math.max(LEAST_MS, (performance.now() - start) * MS_PER_COST);
}
