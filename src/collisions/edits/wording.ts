import { pathList } from "../../text/lists.ts";
import { inline } from "../../text/quote.ts";
import type { Other, Words } from "../wording.ts";
import { who } from "../wording.ts";

export function editedOverWords(other: Other, paths: readonly string[]): Words {
  return {
    context: `You edited ${pathList(paths)}, where ${who(other)} has uncommitted changes in this same checkout. A commit, stash or revert there takes in both.`,
    notice: `Khala: ${inline(other.name, 80)} also has uncommitted changes in ${pathList(paths)}`,
  };
}

export function changedWords(other: Other, paths: readonly string[]): Words {
  const files = paths.length > 3 ? `${paths.length} files (${pathList(paths)})` : pathList(paths);
  return {
    context: `${who(other)} changed ${files} in this checkout after you read or edited there. What you saw is out of date.`,
    notice: `Khala: ${inline(other.name, 80)} changed ${files}`,
  };
}

export function switchWords(from: string | null, to: string | null): Words {
  const [before, after] = [from, to].map((branch) => (branch ? `branch ${inline(branch, 60)}` : "a detached HEAD"));
  const fact = `checkout was switched from ${before} to ${after}`;
  return { context: `Your ${fact}. Files may have changed, and commits now go there.`, notice: `Khala: this ${fact}` };
}
