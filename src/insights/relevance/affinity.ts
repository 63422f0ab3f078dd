import type { Grouping } from "./grouping.ts";
import type { PathIndex } from "./path-index.ts";
import { DOC_SHIFT, STRENGTH } from "./postings.ts";
import type { Found } from "./text-index.ts";

// How much more often than by chance the docs on a group of paths have a query's terms. Unlike a doc's own match, this
// adds up terms that different docs have.

/** The strength of a term that a title has once. */
const USUAL_STRENGTH = 40;

/** By group, from 0 up. A term that the group's docs lack costs nothing, which suits a few docs on one file. */
export function affinities(index: PathIndex, grouping: Grouping, terms: readonly Found[]): Float32Array {
  const { docCounts } = grouping;
  const { size } = index;
  const sums = sumOverTerms(index, grouping, terms, (count, group, { postings }) => {
    // Smoothed with five extra docs, so that a group does not win by a single matching doc.
    const expected = (((docCounts[group] as number) + 5) * postings.length) / size;
    return Math.log1p(count / expected);
  });
  return sums.map(Math.log1p);
}

/** By group, naive Bayes's log ratio. A group with many docs loses by each term that they lack. */
export function likelihoods(index: PathIndex, grouping: Grouping, terms: readonly Found[]): Float32Array {
  const imaginedDocs = 30;
  const { size } = index;
  const sums = sumOverTerms(index, grouping, terms, (count, _, __, total) =>
    Math.log1p((count * size) / (total * imaginedDocs)),
  );
  const weight = terms.reduce((sum, term) => sum + term.weight, 0);
  // A long text's terms are far from independent, so their evidence grows with the root of their number.
  return sums.map(
    (sum, group) =>
      (sum - weight * Math.log1p((grouping.docCounts[group] as number) / imaginedDocs)) / Math.sqrt(weight + 1),
  );
}

/** By group, the weighted sum of `value` for each term that its docs have `count` times, and all docs `total` times. */
function sumOverTerms(
  { pathIds, pathStarts }: PathIndex,
  { groupOf, docCounts }: Grouping,
  terms: readonly Found[],
  value: (count: number, group: number, term: Found, total: number) => number,
): Float32Array {
  const sums = new Float32Array(docCounts.length);
  const counts = new Float32Array(docCounts.length);
  const lastDocs = new Int32Array(docCounts.length);
  for (const term of terms) {
    const groups: number[] = [];
    let total = 0;
    for (let at = 0; at < term.postings.length; at++) {
      const posting = term.postings[at] as number;
      const doc = posting >>> DOC_SHIFT;
      const strength = (posting & STRENGTH) / USUAL_STRENGTH;
      const start = pathStarts[doc] as number;
      const end = pathStarts[doc + 1] as number;
      total += strength;
      for (let each = start; each < end; each++) {
        const group = groupOf[pathIds[each] as number] as number;
        if (counts[group] === 0) groups.push(group);
        else if (lastDocs[group] === doc) continue;
        lastDocs[group] = doc;
        // A doc about many files says less of each.
        counts[group] = (counts[group] as number) + strength / Math.sqrt(end - start);
      }
    }
    for (const group of groups) {
      sums[group] = (sums[group] as number) + term.weight * value(counts[group] as number, group, term, total);
      counts[group] = 0;
    }
  }
  return sums;
}
