import type { PathIndex } from "./path-index.ts";
import type { Query } from "./query.ts";

// Fitted with `npm run bench:relevance`. The first two are log odds at the best match.
const MATCHING_DOCS = 10;
const MATCHING_NAME = 1.5;
const SHARED_DOC = 0.4;
const SHARED_FOLDER = 0.2;

/** Scales values so that the highest is 1. */
export function normalized(values: Float32Array): Float32Array {
  let highest = 0;
  for (let at = 0; at < values.length; at++) highest = Math.max(highest, values[at] as number);
  if (highest > 0) for (let at = 0; at < values.length; at++) values[at] = (values[at] as number) / highest;
  return values;
}

function sumAt(values: Float32Array, positions: Uint32Array): number {
  let sum = 0;
  for (let at = 0; at < positions.length; at++) sum += values[positions[at] as number] as number;
  return sum;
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
export function liftByPaths(index: PathIndex, query: Query, matches: Float32Array): Float32Array {
  const size = matches.length;
  const names = normalized(index.words.score(query).scores);
  const viaDocs = new Float32Array(size);
  const folders: { paths: number; odds: number }[] = [];

  const paths = index.folders.map((folderId, id) => {
    const docs = index.docsOn(id);
    // Two imagined docs that do not match keep a path with one lucky doc from winning.
    const meanMatch = sumAt(matches, docs) / (docs.length + 2);
    const odds = Math.expm1(MATCHING_DOCS * meanMatch + MATCHING_NAME * (names[id] as number));
    if (odds > 0) addAt(viaDocs, docs, odds / (docs.length + 1));
    folders[folderId] ??= { paths: 0, odds: 0 };
    const folder = folders[folderId];
    folder.paths++;
    folder.odds += odds;
    return { docs, odds, folder };
  });
  for (let at = 0; at < size; at++) viaDocs[at] = (viaDocs[at] as number) / (index.pathCounts[at] || 1);

  const lifts = new Float32Array(size);
  // A path with more insights than a briefing has room for, such as a changelog, cannot choose among them.
  const crowd = 10 + size / 100;
  for (const { docs, odds, folder } of paths) {
    const likelihood = odds + SHARED_DOC * sumAt(viaDocs, docs) + (SHARED_FOLDER * folder.odds) / folder.paths;
    if (likelihood === 0) continue;
    const staleness = (size - (docs.at(-1) as number) + 5) ** 0.6;
    addAt(lifts, docs, likelihood / staleness / (1 + (docs.length / crowd) ** 3));
  }
  return normalized(lifts);
}
