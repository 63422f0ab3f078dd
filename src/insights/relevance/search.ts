import type { PathIndex } from "./path-index.ts";
import { pathsIn } from "./paths.ts";
import { keyTermsOf, queryOf } from "./query.ts";
import { fold, wordsOf } from "./terms.ts";
import type { TextIndex } from "./text-index.ts";

const MOST_PATHS = 10;

/** Scores the docs that have a word of the query or are about a path in it, and gives the rest zero. */
export function scoreSearch(text: TextIndex, index: PathIndex, query: string): Float32Array {
  const paths = pathsIn(query).slice(0, MOST_PATHS);
  // A path is one thing. As words, "src" and "ts" would find nearly every doc.
  const onPaths = paths.map((path) => docsOn(text, index, path));
  const words = paths.length > 0 ? query.replace(/\S+/g, (word) => (isOnlyPath(word) ? "" : word)) : query;
  const { scores, counts } = text.score(queryOf(words));
  // Having more of the words counts for more than having one of them often.
  let highest = 1;
  for (let at = 0; at < scores.length; at++) {
    scores[at] = (scores[at] as number) * (counts[at] as number);
    highest = Math.max(highest, scores[at] as number);
  }
  for (const docs of onPaths) for (const at of docs) scores[at] = (scores[at] as number) + 2 * highest;
  return scores;
}

/** CJK words can run into a path without a space. */
function isOnlyPath(word: string): boolean {
  return pathsIn(word).length > 0 && !/[\u3040-\ud7a3]/.test(word);
}

/** The docs about a path or what is below it. Failing that, those about a folder above it or with all of its words. */
function docsOn(text: TextIndex, index: PathIndex, path: string): Set<number> {
  const docsOf = (ids: readonly number[]): number[] => ids.flatMap((id) => [...index.docsOn(id)]);
  const own = docsOf([...index.namingItself(path), ...index.within(path)]);
  if (own.length > 0) return new Set(own);
  const terms = new Set(wordsOf(fold(path)).flatMap(keyTermsOf));
  const { counts } = text.score(new Map([...terms].map((term) => [term, 1])));
  const withAllWords = [...counts.keys()].filter((at) => counts[at] === (terms.size || 1));
  return new Set([...docsOf(index.naming(path)), ...withAllWords]);
}
