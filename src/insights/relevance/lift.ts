import type { PathIndex } from "./path-index.ts";
import { logOddsOfPaths } from "./path-odds.ts";
import type { Query } from "./query.ts";
import type { Found } from "./text-index.ts";

/** Scales values so that the highest is 1. */
export function normalized(values: Float32Array): Float32Array {
  let highest = 0;
  for (let at = 0; at < values.length; at++) highest = Math.max(highest, values[at] as number);
  if (highest > 0) for (let at = 0; at < values.length; at++) values[at] = (values[at] as number) / highest;
  return values;
}

export function addAt(values: Float32Array, positions: Uint32Array, amount: number): void {
  for (let at = 0; at < positions.length; at++) {
    const position = positions[at] as number;
    values[position] = (values[position] as number) + amount;
  }
}

/**
 * Guesses which files the work will touch, and scores each doc from 0 to 1 by being about those. That finds the
 * insights that share no word with the task. `matches` holds each doc's own match with the query, from 0 to 1.
 */
export function liftByPaths(
  index: PathIndex,
  query: Query,
  terms: readonly Found[],
  matches: Float32Array,
): Float32Array {
  const lifts = new Float32Array(matches.length);
  const names = index.words.score(query).scores;
  // Some path always comes out likeliest. That means little unless a path's name or one of its docs matches the task.
  const bestWithPaths = matches.reduce(
    (best, match, at) => (index.pathIds[at]?.length ? Math.max(best, match) : best),
    0,
  );
  const confidence = names.some(Boolean) ? 1 : bestWithPaths;
  if (confidence === 0) return lifts;

  const logOdds = logOddsOfPaths(index, terms, matches, names);
  const highest = logOdds.reduce((a, b) => Math.max(a, b), -Infinity);
  // A path with more insights than a briefing has room for, such as a changelog, does not tell which of them to show.
  const crowd = 10 + matches.length / 70;
  logOdds.forEach((value, id) => {
    const docs = index.docsOn(id);
    addAt(lifts, docs, Math.exp(value - highest) / (1 + (docs.length / crowd) ** 5));
  });
  return normalized(lifts).map((lift) => lift * confidence);
}
