import type { Note } from "../../sessions/inbox.ts";
import type { Place } from "../../store/place.ts";
import { pathList, shortList } from "../../text/lists.ts";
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

export function visitorWords(other: Other, paths: readonly string[]): Words {
  return {
    context: `${who(other)}, which works in another checkout, edited ${pathList(paths)} in yours. That change is not your work, and a commit here would take it in.`,
    notice: `Khala: ${inline(other.name, 80)} edited ${pathList(paths)} in this checkout, from another`,
  };
}

export function elsewhereWords(
  own: Place,
  there: Place,
  workers: readonly Other[],
  paths: readonly string[],
): Omit<Note, "key"> {
  const which = there.checkout === there.root ? "the main checkout" : "the worktree";
  const names = shortList(
    workers.map(({ name }) => inline(name, 80)),
    3,
  );
  const fact = `edited ${pathList(paths)} in ${which} ${inline(there.checkout, 200)}${names && `, the checkout of ${names}`}`;
  return {
    advice: `You ${fact}, and not in your own, ${inline(own.checkout, 200)}. If that was a mistake, undo only your own edit there and make it in yours.`,
    notice: `Khala: this session ${fact}`,
  };
}

export function switchWords(from: string | null, to: string | null): Words {
  const [before, after] = [from, to].map((branch) => (branch ? `branch ${inline(branch, 60)}` : "a detached HEAD"));
  const fact = `checkout was switched from ${before} to ${after}`;
  return { context: `Your ${fact}. Files may have changed, and commits now go there.`, notice: `Khala: this ${fact}` };
}
