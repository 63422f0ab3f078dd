import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { readText } from "../store/files.ts";
import type { Place } from "../store/place.ts";

// A container can mount a checkout at another path, so what several processes share names a checkout by an id.

const MAIN_CHECKOUT = ".";

/** "." for the main checkout, and for a linked worktree the path under which git lists it. */
export function checkoutId({ checkout, root, state, git }: Place): string {
  // With KHALA_DIR, one store can serve the main checkouts of several clones.
  if (!git || dirname(state) !== git.common) return checkout;
  if (git.folder === git.common) return checkout === root ? MAIN_CHECKOUT : checkout;
  // No git command tells which of the listed worktrees the current one is.
  const listed = readText(join(git.folder, "gitdir"))?.trim();
  return listed ? dirname(resolve(git.folder, listed)) : checkout;
}

/** Where this process finds that checkout. Undefined if it is out of reach. */
export function checkoutAt(place: Place, id: string): string | undefined {
  const paths = id === MAIN_CHECKOUT ? [place.root] : id === checkoutId(place) ? [place.checkout, id] : [id];
  return paths.find(existsSync);
}
