import { isEveryday } from "./common-words.ts";
import type { Doc } from "./doc.ts";
import { DOC_SHIFT, IN_BODY, IN_TITLE } from "./postings.ts";
import { keyTermsOf, subjectOf } from "./query.ts";
import { stem } from "./stem.ts";
import { fold, isCjk, partsOf, wordsOf } from "./terms.ts";
import type { TextIndex } from "./text-index.ts";

/** A sentence of a prompt: its telling terms, and which of them are names from code. */
interface Passage {
  readonly terms: Set<string>;
  readonly identifiers: Set<string>;
}

interface Overlap {
  terms: number;
  inTitle: number;
  /** Minus the log of the chance that a doc has all these terms by accident. */
  surprise: number;
  identifier: boolean;
}

const SENTENCE_END = /[.?!;]\s|[\n。]/;
/** camelCase, snake_case, or a code such as EADDRINUSE or TS2307. Not a product such as GitHub. */
const IDENTIFIER = /^[a-z]{2,}\d*[A-Z][a-z]|[A-Za-z]_[A-Za-z]|^(?:[A-Z][a-z]+){3}|^E[A-Z]{5,}$|^[A-Z]+-?\d{3,}$/;
const WORDS_IN_PASSAGE = 40;
/** Added to the number of docs. Without it, no word in a store of a few docs could be rare enough to count. */
const IMAGINED_DOCS = 50;

function passagesOf(prompt: string): Passage[] {
  const passages: Passage[] = [];
  for (const sentence of new Set(fold(prompt).split(SENTENCE_END))) {
    wordsOf(sentence).forEach((word, at) => {
      if (at % WORDS_IN_PASSAGE === 0) passages.push({ terms: new Set(), identifiers: new Set() });
      const { terms, identifiers } = passages.at(-1) as Passage;
      for (const term of keyTermsOf(word)) if (!isEveryday(term)) terms.add(term);
      if (IDENTIFIER.test(word)) identifiers.add(stem(partsOf(word).join("")));
    });
  }
  return passages;
}

/** CJK text is indexed as pairs of characters. A word of three has two pairs, so a pair counts as less than a word. */
const wordsIn = (term: string): number => (isCjk(term) ? 0.7 : 1);
const countWords = (terms: Iterable<string>): number => [...terms].reduce((sum, term) => sum + wordsIn(term), 0);

function overlapsWith(passage: Passage, postings: Map<string, Uint32Array>, size: number): Map<number, Overlap> {
  const overlaps = new Map<number, Overlap>();
  const terms = [...new Set([...passage.terms, ...passage.identifiers])];
  const countOf = (term: string): number => postings.get(term)?.length ?? 0;
  for (const term of terms.sort((a, b) => countOf(a) - countOf(b))) {
    const count = countOf(term);
    const surprise = Math.log(size / count) * wordsIn(term);
    // Rare terms come first, and only they make a doc a candidate. A common term adds to existing candidates.
    const isRare = count <= Math.max(10, Math.sqrt(size));
    const identifier = count <= 5 && passage.identifiers.has(term);
    const words = passage.terms.has(term) ? wordsIn(term) : 0;
    for (const posting of postings.get(term) ?? []) {
      if (!(posting & (IN_TITLE | IN_BODY))) continue;
      let overlap = overlaps.get(posting >>> DOC_SHIFT);
      if (!overlap) {
        if (!isRare) continue;
        overlap = { terms: 0, inTitle: 0, surprise: 0, identifier: false };
        overlaps.set(posting >>> DOC_SHIFT, overlap);
      }
      overlap.terms += words;
      if (posting & IN_TITLE) overlap.inTitle += words;
      overlap.surprise += surprise;
      overlap.identifier ||= identifier;
    }
  }
  return overlaps;
}

function isStrong({ terms, inTitle, surprise, identifier }: Overlap, asked: number, doc: Doc, size: number): boolean {
  if (identifier) return true;
  // More docs and a longer sentence both give more chances for an accident.
  if (terms < 1.4 || surprise < Math.log(2 * size * asked) * Math.min(1, terms / 2)) return false;
  if (terms >= 0.6 * asked && (inTitle > 0 || terms >= 3)) return true;
  return inTitle >= 1.4 && (terms >= 4 || inTitle >= 0.4 * countWords(subjectOf(doc.title)));
}

/**
 * Scores the docs that one sentence of the prompt is plainly about, and gives the rest zero. It takes a rare name from
 * code, or several words too rare to meet by chance that make up much of the sentence or of the doc's title.
 */
export function scoreStrongMatches(text: TextIndex, docs: readonly Doc[], prompt: string): Float32Array {
  const passages = passagesOf(prompt).filter(({ terms, identifiers }) => terms.size > 1 || identifiers.size > 0);
  const terms = [...new Set(passages.flatMap(({ terms, identifiers }) => [...terms, ...identifiers]))];
  const postings = new Map(text.find(terms).map((list, at) => [terms[at] as string, list]));
  const size = docs.length + IMAGINED_DOCS;
  const scores = new Float32Array(docs.length);
  for (const passage of passages) {
    const asked = countWords(passage.terms);
    for (const [at, overlap] of overlapsWith(passage, postings, size)) {
      if (!isStrong(overlap, asked, docs[at] as Doc, size)) continue;
      scores[at] = Math.max(scores[at] as number, overlap.surprise + overlap.inTitle);
    }
  }
  return scores;
}
