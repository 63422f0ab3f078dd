import { isEveryday, isGrammar } from "./common-words.ts";
import { stem } from "./stem.ts";
import { fold, isCjk, pairsOf, partsOf, termsOf, wordsOf } from "./terms.ts";

/** Terms with their weights. */
export type Query = Map<string, number>;

const HANGUL_ENDING = /(?<=.)(?:[을를은는]|에서|으로)$|(?<=..)(?:[이가의에로와과도]|[하해했합한할됩되된].{0,3})$/;
/** Hiragana and the commonest Chinese particles part the words that carry meaning. */
const CJK_RUN = /[\u30a1-\u30fc]+|[\uac00-\ud7a3]+|[^\u3041-\u30fc\uac00-\ud7a3的了是和请吗呢吧我你这那把帮]+/g;

function cjkTerms(word: string): string[] {
  return (word.match(CJK_RUN) ?? []).flatMap((run) => {
    if (isGrammar(run)) return [];
    const root = run.replace(HANGUL_ENDING, "");
    return root.length === 1 ? root : pairsOf(root);
  });
}

/** The terms of a word that carry meaning, without the join of an identifier's parts. */
export function keyTermsOf(word: string): string[] {
  if (isCjk(word)) return cjkTerms(word);
  const terms = [];
  for (const part of partsOf(word)) if (!isGrammar(part)) terms.push(stem(part));
  return terms;
}

/** The terms that say what a text is about: neither grammar nor everyday words. */
export function subjectOf(text: string): Set<string> {
  const subject = new Set<string>();
  for (const word of wordsOf(fold(text))) for (const term of keyTermsOf(word)) if (!isEveryday(term)) subject.add(term);
  return subject;
}

/** The terms to look up for a text. Neighbours are also tried joined, so that "web socket" finds "websocket". */
export function queryOf(text: string): Query {
  const words = wordsOf(fold(text));
  const query: Query = new Map();
  let previous = "";
  for (const word of words) {
    const terms = keyTermsOf(word);
    const parts = isCjk(word) ? [] : partsOf(word);
    const joined = terms.length > 0 ? parts.join("") : "";
    if (previous && joined && !query.has(stem(previous + joined))) query.set(stem(previous + joined), 0.5);
    if (parts.length > 1) terms.push(stem(parts.join("")));
    for (const term of terms) query.set(term, 1);
    previous = joined;
  }
  // A query of grammar words alone, such as "not", is searched for as it is.
  const literal = (word: string): string[] => (isCjk(word) && word.length > 1 ? pairsOf(word) : termsOf(word));
  return query.size > 0 ? query : new Map(words.flatMap(literal).map((term) => [term, 1]));
}

/** The start and the end of a long text. In a prompt with a pasted log, the user's request is at one of them. */
export function endsOf(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length / 2)}\n${text.slice(-length / 2)}` : text;
}
