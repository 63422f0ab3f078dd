import type { PathIndex } from "./path-index.ts";
import { logOddsOfPaths } from "./path-odds.ts";
import type { Query } from "./query.ts";
import type { Found } from "./text-index.ts";

function highestOf(values: Float32Array): number {
  let highest = -Infinity;
  for (let at = 0; at < values.length; at++) if ((values[at] as number) > highest) highest = values[at] as number;
  return highest;
}

/** Scales values so that the highest is `top`. */
export function normalized(values: Float32Array, top = 1): Float32Array {
  const highest = highestOf(values);
  if (highest > 0) for (let at = 0; at < values.length; at++) values[at] = (top * (values[at] as number)) / highest;
  return values;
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
  const names = index.words.score(query).scores;
  // Some path always comes out likeliest. That means little unless a path's name or one of its docs matches the task.
  const confidence = highestOf(names) > 0 ? 1 : bestWithPaths(index, matches);
  if (confidence === 0) return new Float32Array(matches.length);
  const logOdds = logOddsOfPaths(index, { query, terms, docs: matches, names });
  return normalized(sumByDoc(index, worthOfPaths(index, logOdds)), confidence);
}

function bestWithPaths(index: PathIndex, matches: Float32Array): number {
  let best = 0;
  for (let doc = 0; doc < matches.length; doc++) {
    if ((matches[doc] as number) > best && index.hasPaths(doc)) best = matches[doc] as number;
  }
  return best;
}

function worthOfPaths({ byPath, size }: PathIndex, logOdds: Float32Array): Float32Array {
  const highest = highestOf(logOdds);
  // A path with more insights than a briefing has room for, such as a changelog, does not tell which of them to show.
  const crowd = 10 + size / 70;
  return logOdds.map((value, id) => Math.exp(value - highest) / (1 + ((byPath.docCounts[id] as number) / crowd) ** 5));
}

function sumByDoc({ pathIds, pathStarts, size }: PathIndex, byPath: Float32Array): Float32Array {
  const sums = new Float32Array(size);
  for (let doc = 0, at = 0; doc < size; doc++) {
    let sum = 0;
    for (; at < (pathStarts[doc + 1] as number); at++) sum += byPath[pathIds[at] as number] as number;
    sums[doc] = sum;
  }
  return sums;
}
