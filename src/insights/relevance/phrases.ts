import type { Doc } from "./doc.ts";
import { DOC_SHIFT } from "./postings.ts";
import { keyTermsOf } from "./query.ts";
import { fold, wordsOf } from "./terms.ts";
import type { TextIndex } from "./text-index.ts";

/** The positions of the docs whose title or body has one of the phrases, which are in lower case. */
export function findPhrases(text: TextIndex, docs: readonly Doc[], phrases: readonly string[]): number[] {
  const termsByPhrase = phrases.map((phrase) => wordsOf(fold(phrase)).flatMap(keyTermsOf));
  const terms = [...new Set(termsByPhrase.flat())];
  const postings = new Map(text.find(terms).map((list, at) => [terms[at], list]));
  return phrases.flatMap((phrase, at) => {
    const lists = (termsByPhrase[at] ?? []).map((term) => postings.get(term) as Uint32Array);
    const [rarest = [], ...others] = lists.sort((a, b) => a.length - b.length);
    return Array.from(rarest, (posting) => posting >>> DOC_SHIFT).filter((position) => {
      if (!others.every((list) => hasDoc(list, position))) return false;
      const { title, body } = docs[position] as Doc;
      return `${title}\n${body}`.toLowerCase().includes(phrase);
    });
  });
}

/** A binary search: postings are in the order of their docs. */
function hasDoc(postings: Uint32Array, position: number): boolean {
  let [low, high] = [0, postings.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    const found = (postings[middle] as number) >>> DOC_SHIFT;
    if (found === position) return true;
    if (found < position) low = middle + 1;
    else high = middle;
  }
  return false;
}
