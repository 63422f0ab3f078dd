import { affinities, likelihoods } from "./affinity.ts";
import { isEveryday } from "./common-words.ts";
import type { Grouping } from "./grouping.ts";
import type { PathIndex } from "./path-index.ts";
import type { Query } from "./query.ts";
import type { Found } from "./text-index.ts";

/** What each signal adds to the log odds that the work touches a path. docs/relevance.md says how they were fitted. */
const WEIGHTS = {
  // How well the task's words fit the docs on the path, and those on paths like it.
  meanMatch: 2.54,
  bestMatch: 0.72,
  recentMatch: 0.43,
  path: 0.91,
  folder: 0.72,
  baseName: 1.56,
  extension: 0.24,
  // How well they fit the path itself.
  nameMatch: 1.06,
  isBaseNameSaid: 0.98,
  isFolderNameSaid: 1.59,
  // Where work has lately been, whatever the task.
  docCount: -0.47,
  sinceLastDoc: -0.23,
  sinceFirstDoc: -0.57,
  companions: 0.39,
  depth: -0.72,
  isOnlyMentioned: -3.48,
  folderActivity: 0.28,
  extensionActivity: 0.24,
};

/** Age is counted in later docs, so that a quiet month does not age a project's knowledge. */
const freshness = (age: number, span: number): number => 1 / (1 + age / span) ** 2;
/** Past so many spans, a doc's freshness no longer counts. */
const MOST_SPANS = 20;

/** What a task's words match. */
export interface Matches {
  readonly query: Query;
  readonly terms: readonly Found[];
  /** By doc, from 0 to 1. */
  readonly docs: Float32Array;
  /** By path id, the match of the path's own words. */
  readonly names: Float32Array;
}

/** By path id, up to a constant. */
export function logOddsOfPaths(index: PathIndex, { query, terms, docs, names }: Matches): Float32Array {
  const { byPath, byFolder, byFolderName, byBaseName, byExtension } = index;
  // "Fix" and "update" tell what kind of file is meant, but not which.
  const subject = terms.filter(({ term }) => !isEveryday(term));
  const odds = fromHistory(index);
  addMatches(odds, index, docs, names);
  addByGroup(odds, byPath, WEIGHTS.path, affinities(index, byPath, subject));
  addByGroup(odds, byFolder, WEIGHTS.folder, affinities(index, byFolder, subject));
  addByGroup(odds, byBaseName, WEIGHTS.baseName, affinities(index, byBaseName, terms));
  addByGroup(odds, byExtension, WEIGHTS.extension, likelihoods(index, byExtension, terms));
  addByGroup(odds, byBaseName, WEIGHTS.isBaseNameSaid, said(byBaseName, query));
  addByGroup(odds, byFolderName, WEIGHTS.isFolderNameSaid, said(byFolderName, query));
  addByGroup(odds, byFolder, WEIGHTS.folderActivity, activity(index, byFolder, 100));
  addByGroup(odds, byExtension, WEIGHTS.extensionActivity, activity(index, byExtension, 20));
  return odds;
}

function addByGroup(odds: Float32Array, { groupOf }: Grouping, weight: number, values: Float32Array): void {
  for (let id = 0; id < odds.length; id++) {
    odds[id] = (odds[id] as number) + weight * (values[groupOf[id] as number] as number);
  }
}

function fromHistory({ byPath, history, size }: PathIndex): Float32Array {
  const { firstDocs, lastDocs, companions, depths, stated } = history;
  const odds = new Float32Array(depths.length);
  for (let id = 0; id < odds.length; id++) {
    const docCount = byPath.docCounts[id] as number;
    odds[id] =
      WEIGHTS.docCount * Math.log(docCount) +
      WEIGHTS.sinceLastDoc * Math.log(size - (lastDocs[id] as number) + 5) +
      WEIGHTS.sinceFirstDoc * Math.log(size - (firstDocs[id] as number) + 5) +
      WEIGHTS.companions * Math.log((companions[id] as number) / docCount) +
      WEIGHTS.depth * Math.log(depths[id] as number) +
      (stated[id] ? 0 : WEIGHTS.isOnlyMentioned);
  }
  return odds;
}

function addMatches(odds: Float32Array, index: PathIndex, matches: Float32Array, names: Float32Array): void {
  const { pathIds, pathStarts, byPath } = index;
  const sums = new Float32Array(odds.length);
  const bests = new Float32Array(odds.length);
  const recents = new Float32Array(odds.length);
  for (let doc = 0; doc < matches.length; doc++) {
    const match = matches[doc] as number;
    if (match === 0) continue;
    const recent = match * match * freshness(matches.length - 1 - doc, 150);
    for (let at = pathStarts[doc] as number; at < (pathStarts[doc + 1] as number); at++) {
      const id = pathIds[at] as number;
      sums[id] = (sums[id] as number) + match;
      bests[id] = Math.max(bests[id] as number, match);
      recents[id] = (recents[id] as number) + recent;
    }
  }
  for (let id = 0; id < odds.length; id++) {
    if (sums[id] === 0 && names[id] === 0) continue;
    odds[id] =
      (odds[id] as number) +
      WEIGHTS.nameMatch * Math.log1p(names[id] as number) +
      // Smoothed with two extra docs, so that a path does not win by a single matching doc.
      (WEIGHTS.meanMatch * (sums[id] as number)) / ((byPath.docCounts[id] as number) + 2) +
      WEIGHTS.bestMatch * (bests[id] as number) ** 4 +
      WEIGHTS.recentMatch * Math.log1p(20 * (recents[id] as number));
  }
}

/** By group, 1 where the task says its whole name. A word of a prompt long ago, or of a file's name, counts for less. */
function said(grouping: Grouping, query: Query): Float32Array {
  const values = new Float32Array(grouping.docCounts.length);
  for (const [term, weight] of query) {
    const group = grouping.find(term);
    if (group !== undefined) values[group] = Math.min(1, 2 * weight);
  }
  return values;
}

/** By group, the log of how much the latest docs are about its usual file. */
function activity({ pathIds, pathStarts, size }: PathIndex, grouping: Grouping, span: number): Float32Array {
  const sums = new Float32Array(grouping.pathCounts.length);
  for (let doc = Math.max(0, size - MOST_SPANS * span); doc < size; doc++) {
    const weight = freshness(size - 1 - doc, span);
    for (let at = pathStarts[doc] as number; at < (pathStarts[doc + 1] as number); at++) {
      const group = grouping.groupOf[pathIds[at] as number] as number;
      sums[group] = (sums[group] as number) + weight;
    }
  }
  return sums.map((sum, group) => Math.log(sum / (grouping.pathCounts[group] as number) + 0.02));
}
