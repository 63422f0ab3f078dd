import { stem } from "../relevance/stem.ts";
import {
  contradictsQuote,
  goesOnOtherwise,
  hasOtherSubject,
  isSameName,
  type Printed,
  type Run,
  subjectOf,
} from "./run.ts";
import { kindOfCode, SAYS_FAILURE } from "./vocabulary.ts";
import { hasMeaning, isTelling, type Word } from "./words.ts";

// People shorten a message and bend it into their sentence: "Recursive variable 'A' references itself" becomes
// "make stops with recursive variable references itself". What stays is some of its words, close together and in order.

/** The most words that may be left out between two that match, on either side. */
const LONGEST_GAP = 4;
const COST_OF_SKIPPING = 0.1;
/** Words with a "not" or an "invalid" among them are seldom shared by chance. */
const WEIGHT_OF_FAILURE = 0.4;
/** The weight that is enough by itself, where the insight speaks of a failure, and for a whole clause of the message. */
const ENOUGH = { alone: 3.2, told: 2.3, clause: 1.8 };

/** A word that the line has `at` and the insight at `from`, as the last of a chain of such words. */
interface Link {
  readonly at: number;
  readonly from: number;
  readonly weight: number;
  readonly previous?: Link | undefined;
}

/** How much of an error line the insight repeats. Zero if too little, or if it is about something else. */
export function weighRewording(
  { line, text, all }: Pick<Run, "line" | "text" | "all">,
  lines: readonly Printed[],
  isTold: boolean,
): number {
  const chain = bestChain(line.words, all);
  const words = chain.map(({ at }) => line.words[at] as Word);
  const isNegative = words.length >= 3 && words.some((word) => SAYS_FAILURE.test(word.text));
  const weight = (chain.at(-1)?.weight ?? 0) + (isNegative ? WEIGHT_OF_FAILURE : 0);
  const telling = new Set(words.filter(isTelling).map(({ key }) => key)).size;
  if (telling === 0 || words.filter(hasMeaning).length < 2) return 0;
  const needed = coversClause(chain, line.words) ? ENOUGH.clause : isTold ? ENOUGH.told : ENOUGH.alone;
  if (weight < needed) return 0;

  const runs = runsOf(chain).map((run) => ({ line, text, all, ...run }));
  if (
    runs.some(
      (run) =>
        hasOtherSubject(run) ||
        (telling < 2 && run === runs.at(-1) && goesOnOtherwise(run)) ||
        contradictsQuote(run, lines),
    )
  )
    return 0;
  const subject = subjectOf(runs.at(-1) as Run, { isLinked: telling < 2 });
  return subject && !lines.some(({ words }) => words.some((word) => isSameName(word, subject))) ? 0 : weight;
}

function bestChain(printed: readonly Word[], all: readonly Word[]): Link[] {
  const places = placesOfStems(all);
  let recent: Link[] = [];
  let best: Link | undefined;
  printed.forEach((word, at) => {
    recent = recent.filter((link) => at - link.at <= LONGEST_GAP + 1);
    // A single word some way before a colon is the program's name or the place, and no part of the message.
    if (word.gap.includes(": ")) recent = recent.filter((link) => link.previous || link.at === at - 1);
    const links = (places.get(stem(word.key)) ?? []).map((from) => {
      let link: Link = { at, from, weight: weightOf(word) };
      for (const previous of recent) {
        const skipped = all.slice(previous.from + 1, from + 1);
        if (skipped.length === 0 || skipped.length > LONGEST_GAP + 1 || skipped.some(startsSentence)) continue;
        const weight = previous.weight + weightOf(word) - COST_OF_SKIPPING * (skipped.length + at - previous.at - 2);
        if (weight > link.weight) link = { at, from, weight, previous };
      }
      if (link.weight > (best?.weight ?? 0)) best = link;
      return link;
    });
    recent.push(...links);
  });
  const chain: Link[] = [];
  for (let link = best; link; link = link.previous) chain.unshift(link);
  return chain;
}

/** A word that an insight repeats more often than this adds work and no evidence. */
const MOST_PLACES = 8;
const stemmed = new WeakMap<readonly Word[], Map<string, number[]>>();

function placesOfStems(all: readonly Word[]): Map<string, number[]> {
  const known = stemmed.get(all);
  if (known) return known;
  const places = new Map<string, number[]>();
  all.forEach(({ key }, from) => {
    const root = stem(key);
    places.set(root, [...(places.get(root) ?? []), from].slice(0, MOST_PLACES));
  });
  stemmed.set(all, places);
  return places;
}

function startsSentence({ gap }: Word): boolean {
  return /\.\s/.test(gap);
}

function weightOf(word: Word): number {
  if (isTelling(word)) return word.isName ? 1.3 : 1;
  if (kindOfCode(word.text)) return 0.3;
  return hasMeaning(word) ? 0.55 : 0.3;
}

/** Whether the chain has every word between two punctuation marks of the line, as in "Error: write after end". */
function coversClause(chain: readonly Link[], printed: readonly Word[]): boolean {
  const isEdge = (at: number): boolean =>
    at === 0 || at === printed.length || /[:;,.(] |\(/.test(printed[at]?.gap ?? "");
  const [first, last] = [chain[0] as Link, chain.at(-1) as Link];
  return isEdge(first.at) && isEdge(last.at + 1) && chain.length === last.at - first.at + 1;
}

/** The chain's stretches without a gap. */
function runsOf(chain: readonly Link[]): Pick<Run, "from" | "to" | "at">[] {
  const runs: { from: number; to: number; at: number }[] = [];
  for (const { at, from } of chain) {
    const last = runs.at(-1);
    if (last?.to === from && last.at + last.to - last.from === at) last.to++;
    else runs.push({ from, to: from + 1, at });
  }
  return runs;
}
