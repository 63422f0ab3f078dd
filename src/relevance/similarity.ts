import type { Doc } from "./doc.ts";
import { DOC_SHIFT, IN_BODY, IN_TITLE } from "./postings.ts";
import { queryOf, subjectOf } from "./query.ts";
import type { TextIndex } from "./text-index.ts";

const SAME_TEXT = 0.55;
const SAME_TITLE = 0.6;

/** Adds a term's weight to the docs that have it in one of the fields. */
function credit(shares: Float32Array, postings: Uint32Array, fields: number, weight: number): void {
  for (let at = 0; at < postings.length; at++) {
    const posting = postings[at] as number;
    if (posting & fields) shares[posting >>> DOC_SHIFT] = (shares[posting >>> DOC_SHIFT] as number) + weight;
  }
}

/** The share of the terms' weight that each doc has in the fields. */
function sharesOf(text: TextIndex, lists: readonly Uint32Array[], fields: number): Float32Array {
  // A word that no doc has yet is no weightier than a rare one: a restatement is bound to bring some.
  const weights = lists.map(({ length }) => 1 + Math.min(text.rarity(length), text.rarity(2), 4));
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  const shares = new Float32Array(text.size);
  for (const [at, postings] of lists.entries()) credit(shares, postings, fields, (weights[at] as number) / total);
  return shares;
}

/** Scores the docs that say much the same as this one, or have much the same title, and gives the rest zero. */
export function scoreSimilar(text: TextIndex, docs: readonly Doc[], doc: Doc): Float32Array {
  const subject = subjectOf(doc.title);
  const telling = new Set([...subject, ...subjectOf(doc.body)]);
  const terms = [...(telling.size > 1 ? telling : queryOf(`${doc.title}\n${doc.body}`).keys())];
  const lists = text.find(terms);
  const scores = sharesOf(text, lists, IN_TITLE | IN_BODY);
  const titles = sharesOf(text, subject.size > 1 ? lists.slice(0, subject.size) : [], IN_TITLE);
  const length = doc.title.length + doc.body.length;
  for (let at = 0; at < scores.length; at++) {
    const share = scores[at] as number;
    const title = titles[at] as number;
    scores[at] = 0;
    if (share < SAME_TEXT && title < SAME_TITLE) continue;
    const other = docs[at] as Doc;
    // A short text's words are soon found in a long one.
    const balance = Math.min(1, (2 * length) / (other.title.length + other.body.length));
    const isSame = share * balance >= SAME_TEXT || (title >= SAME_TITLE && other.title.length < 2 * doc.title.length);
    if (isSame) scores[at] = share * balance + title;
  }
  return scores;
}
