import { liftByPaths, normalized } from "./lift.ts";
import type { PathIndex } from "./path-index.ts";
import { pathsIn } from "./paths.ts";
import { endsOf, type Query, queryOf } from "./query.ts";
import { MOST_SCANNED_TERMS, type TextIndex } from "./text-index.ts";

/** What is known of a session's work. Prompts and project-relative files come oldest first. */
export interface Interest {
  task?: string;
  prompts?: readonly string[];
  files?: readonly string[];
}

const MOST_FILES = 200;
const MOST_FILE_NAMES = 8;
const LONGEST_TEXT = 2000;
const OWN_FILE = 1.5;
/** A little more than the newest doc can get by its paths. */
const BEST_MATCH = 0.8;
/** Above zero, so that every doc stays a candidate. */
const NO_SIGNAL = 1e-9;
/** Every link has such words, whatever it is about. */
const URL_START = /\bhttps?:\/\/[^/\s]+/g;

/** A file's folder and its name without the extension. */
function nameOf(file: string): string {
  return file
    .split("/")
    .slice(-2)
    .join("/")
    .replace(/\.\w+$/, "");
}

function queryFor(texts: readonly (readonly [text: string, weight: number])[]): Query {
  const query: Query = new Map();
  for (const [text, textWeight] of texts) {
    for (const [term, weight] of queryOf(text.replace(URL_START, " ")))
      query.set(term, (query.get(term) ?? 0) + weight * textWeight);
  }
  return new Map([...query].sort((a, b) => b[1] - a[1]).slice(0, MOST_SCANNED_TERMS));
}

/** How much each doc is about the files, which come latest first. A file that few docs are about says more. */
function scoreFiles(text: TextIndex, paths: PathIndex, files: readonly string[]): Float32Array {
  const scores = new Float32Array(text.size);
  const weights = new Map<number, number>();
  files.forEach((file, age) => {
    for (const id of paths.naming(file)) if (!weights.has(id)) weights.set(id, 0.5 + 0.5 * 0.9 ** age);
  });
  for (const [id, weight] of weights) {
    const docs = paths.docsOn(id);
    const amount = (weight * text.rarity(Math.min(docs.length, text.size))) / text.rarity(1);
    for (const doc of docs) scores[doc] = (scores[doc] as number) + amount;
  }
  return scores;
}

/** A score above zero for every doc: how much it bears on the work. */
export function scoreInterest(text: TextIndex, paths: PathIndex, interest: Interest): Float32Array {
  const task = endsOf(interest.task ?? "", LONGEST_TEXT);
  const prompts = (interest.prompts ?? []).map((prompt) => endsOf(prompt, LONGEST_TEXT));
  const files = (interest.files ?? []).slice(-MOST_FILES).reverse();
  const query = queryFor([
    [task, 1],
    ...prompts.reverse().map((prompt, age) => [prompt, 0.8 * 0.6 ** age] as const),
    ...files.slice(0, MOST_FILE_NAMES).map((file) => [nameOf(file), 0.2] as const),
  ]);
  if (query.size === 0 && files.length === 0) return new Float32Array(text.size).fill(NO_SIGNAL);

  paths.build();
  const { scores: own, found } = text.score(query);
  const matches = normalized(own);
  const lifts = liftByPaths(paths, query, found, matches);
  const scores = scoreFiles(text, paths, [...pathsIn([task, ...prompts].join("\n")), ...files]);
  return combined(paths, scores, matches, lifts);
}

/** Adds to the docs' scores by files their matches and lifts, and weighs the sum by age. */
function combined(paths: PathIndex, scores: Float32Array, matches: Float32Array, lifts: Float32Array): Float32Array {
  const usualLift = lifts.reduce((sum, lift) => sum + lift, 0) / lifts.length;
  const best = matches.lastIndexOf(1);
  for (let at = 0; at < scores.length; at++) {
    const match = matches[at] as number;
    // A doc without paths may bear on any work, and has nothing but its words to rise by.
    const steep = match && match ** 16;
    const byWords = paths.hasPaths(at) ? 0.1 * steep + 0.01 * match : usualLift + steep + match * match;
    const score = byWords + (lifts[at] as number) + OWN_FILE * Math.min(1, scores[at] as number);
    scores[at] = NO_SIGNAL + (score && score / (scores.length - at + 10) ** 0.12);
  }
  // The best match always shows, however old it is and however many docs share its files.
  if (best >= 0) scores[best] = (scores[best] as number) + BEST_MATCH;
  return scores;
}
