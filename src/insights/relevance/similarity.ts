import type { Doc } from "./doc.ts";
import { DOC_SHIFT, IN_BODY, IN_TITLE } from "./postings.ts";
import { queryOf, subjectOf } from "./query.ts";
import type { TextIndex } from "./text-index.ts";

const SAME_TEXT = 0.55;
const SAME_TITLE = 0.6;

/** Each term's share of the weight. Rarity is capped, or the few new words of a restatement would outweigh the rest. */
function weightsOf(text: TextIndex, lists: readonly Uint32Array[]): number[] {
  const most = Math.min(text.rarity(2), 4);
  const weights = lists.map(({ length }) => 1 + Math.min(text.rarity(length), most));
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  return weights.map((weight) => weight / total);
}

function credit(shares: Float32Array, postings: Uint32Array, fields: number, weight: number): void {
  for (let at = 0; at < postings.length; at++) {
    const posting = postings[at] as number;
    if (posting & fields) shares[posting >>> DOC_SHIFT] = (shares[posting >>> DOC_SHIFT] as number) + weight;
  }
}

/** The share of the terms' weight that each doc has in the fields. */
function sharesOf(text: TextIndex, lists: readonly Uint32Array[], fields: number, slot: 0 | 1): Float32Array {
  const shares = text.scratch(slot);
  weightsOf(text, lists).forEach((weight, at) => {
    credit(shares, lists[at] as Uint32Array, fields, weight);
  });
  return shares;
}

function closeOnes(texts: Float32Array, titles: Float32Array): number[] {
  const close = [];
  for (let at = 0; at < texts.length; at++) {
    if ((texts[at] as number) >= SAME_TEXT || (titles[at] as number) >= SAME_TITLE) close.push(at);
  }
  return close;
}

/** The docs that say much the same as this one, or have much the same title. The closest come first. */
export function findSimilar<T extends Doc>(text: TextIndex, docs: readonly T[], doc: Doc): T[] {
  const subject = subjectOf(doc.title);
  const telling = new Set([...subject, ...subjectOf(doc.body)]);
  const lists = text.find([...(telling.size > 1 ? telling : queryOf(`${doc.title}\n${doc.body}`).keys())]);
  const texts = sharesOf(text, lists, IN_TITLE | IN_BODY, 0);
  const titles = sharesOf(text, subject.size > 1 ? lists.slice(0, subject.size) : [], IN_TITLE, 1);
  const length = doc.title.length + doc.body.length;
  return closeOnes(texts, titles)
    .flatMap((at) => {
      const other = docs[at] as T;
      // A long text holds a short one's words by chance, so its share is scaled down.
      const share = (texts[at] as number) * Math.min(1, (2 * length) / (other.title.length + other.body.length));
      const title = titles[at] as number;
      const isSame = share >= SAME_TEXT || (title >= SAME_TITLE && other.title.length < 2 * doc.title.length);
      return isSame ? { other, at, score: share + title } : [];
    })
    .sort((a, b) => b.score - a.score || b.at - a.at)
    .map(({ other }) => other);
}
