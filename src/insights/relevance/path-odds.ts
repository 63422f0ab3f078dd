import { affinities, likelihoods } from "./affinity.ts";
import type { PathIndex } from "./path-index.ts";
import type { Found } from "./text-index.ts";

/** What each signal adds to the log odds that the work touches a path. docs/relevance.md says how they were fitted. */
const WEIGHTS = {
  // How well the task's words fit.
  meanMatch: 3.74,
  bestMatch: 0.58,
  nameMatch: 1.41,
  path: 0.67,
  folder: 0.67,
  baseName: 0.42,
  extension: 0.26,
  // Where work has lately been, whatever the task.
  docCount: -0.49,
  sinceLastDoc: -0.23,
  sinceFirstDoc: -0.24,
  activity: 0.31,
  companions: 0.3,
  extensionActivity: 0.33,
};

/** Age is counted in later docs, so that a quiet month does not age a project's knowledge. */
const freshness = (age: number, span: number): number => 1 / (1 + age / span) ** 2;

/** By path id, up to a constant. `matches` holds each doc's match with the task, and `names` each path's own. */
export function logOddsOfPaths(
  index: PathIndex,
  terms: readonly Found[],
  matches: Float32Array,
  names: Float32Array,
): Float32Array {
  const { byPath, byFolder, byBaseName, byExtension } = index;
  const ofGroups = [
    { weight: WEIGHTS.path, grouping: byPath, values: affinities(index, byPath, terms) },
    { weight: WEIGHTS.folder, grouping: byFolder, values: affinities(index, byFolder, terms) },
    { weight: WEIGHTS.baseName, grouping: byBaseName, values: likelihoods(index, byBaseName, terms) },
    { weight: WEIGHTS.extension, grouping: byExtension, values: likelihoods(index, byExtension, terms) },
    { weight: WEIGHTS.extensionActivity, grouping: byExtension, values: activityByExtension(index) },
  ];
  return names.map((name, id) => {
    let sum = WEIGHTS.nameMatch * Math.log1p(name) + fromDocs(index, index.docsOn(id), matches);
    for (const { weight, grouping, values } of ofGroups) {
      sum += weight * (values[grouping.groupOf[id] as number] as number);
    }
    return sum;
  });
}

/** What one path's own docs say. */
function fromDocs({ pathIds }: PathIndex, docs: Uint32Array, matches: Float32Array): number {
  const newest = matches.length - 1;
  let [matchSum, bestMatch, activity, companions] = [0, 0, 0, 0];
  for (let at = 0; at < docs.length; at++) {
    const doc = docs[at] as number;
    const pathCount = pathIds[doc]?.length as number;
    matchSum += matches[doc] as number;
    bestMatch = Math.max(bestMatch, matches[doc] as number);
    activity += freshness(newest - doc, 150) / pathCount;
    companions += pathCount;
  }
  return (
    // Smoothed with two extra docs, so that a path does not win by a single matching doc.
    (WEIGHTS.meanMatch * matchSum) / (docs.length + 2) +
    WEIGHTS.bestMatch * bestMatch ** 4 +
    WEIGHTS.docCount * Math.log(docs.length) +
    WEIGHTS.sinceLastDoc * Math.log(newest - (docs.at(-1) as number) + 6) +
    WEIGHTS.sinceFirstDoc * Math.log(newest - (docs[0] as number) + 6) +
    WEIGHTS.activity * Math.log(activity + 0.05) +
    WEIGHTS.companions * Math.log(companions / docs.length)
  );
}

/** The log of how much the latest docs are about the usual file of each kind. */
function activityByExtension({ pathIds, byExtension }: PathIndex): Float32Array {
  const sums = new Float32Array(byExtension.pathCounts.length);
  pathIds.forEach((ids, doc) => {
    for (const id of ids) {
      const group = byExtension.groupOf[id] as number;
      sums[group] = (sums[group] as number) + freshness(pathIds.length - 1 - doc, 20);
    }
  });
  return sums.map((sum, group) => Math.log(sum / (byExtension.pathCounts[group] as number) + 0.02));
}
