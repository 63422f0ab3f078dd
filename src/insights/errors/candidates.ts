import type { Doc } from "../relevance/doc.ts";
import type { Printed } from "./run.ts";
import { kindOfCode, SAYS_FAILURE } from "./vocabulary.ts";
import { hasMeaning, isLabel, isTelling, isVariable } from "./words.ts";

// Comparing an output with every insight would be slow, so a plain search for phrases finds the few worth comparing.

const MOST_PHRASES = 300;
/** A word of this length is rare enough to look for alone, in an insight that rewords the message. */
const LONG_WORD = 8;
const MOST_COMPARED = 40;

/** An insight that names one of these errors has one of these, in any case: a code, a name, a long word or two in a row. */
export function phrasesOf(lines: readonly Printed[]): string[] {
  const names = new Set<string>();
  const long = new Set<string>();
  const pairs = new Set<string>();
  for (const { text, words, isTest } of lines) {
    words.filter(hasMeaning).forEach((word, at, all) => {
      if (kindOfCode(word.text) || isLabel(word) || isVariable(word) || (isTest && word.isName)) names.add(word.key);
      else if (isTelling(word) && word.key.length >= LONG_WORD) long.add(word.key);
      const next = all[at + 1];
      if (!next) return;
      const pair = text.slice(word.start, next.end);
      if (isTelling(word) || isTelling(next) || SAYS_FAILURE.test(pair)) pairs.add(pair.toLowerCase());
    });
  }
  return [...names, ...pairs, ...long].slice(0, MOST_PHRASES);
}

/** Of many docs, those with the phrases that the fewest others have. */
export function likeliest<T extends Doc>(docs: readonly T[], phrases: readonly string[]): readonly T[] {
  if (docs.length <= MOST_COMPARED) return docs;
  const candidates = docs.map((doc) => ({ doc, text: `${doc.title}\n${doc.body}`.toLowerCase(), rarity: 0 }));
  for (const phrase of phrases) {
    const having = candidates.filter(({ text }) => text.includes(phrase));
    for (const candidate of having) candidate.rarity += 1 / having.length;
  }
  return candidates
    .sort((a, b) => b.rarity - a.rarity)
    .slice(0, MOST_COMPARED)
    .map(({ doc }) => doc);
}
