import { existsSync } from "node:fs";
import type { InsightEntry } from "../format/entries.ts";
import { insightFormat } from "../format/insights.ts";
import { branchOf } from "../git/head.ts";
import { worktreeOf } from "../git/locate.ts";
import type { Place } from "../store/place.ts";
import type { Card } from "./card-text.ts";
import { InsightDoc } from "./catalog.ts";
import { landings } from "./landings.ts";

/** Anyone can write the files, so every insight passes through here on its way out. */
export function redacted(doc: InsightDoc): InsightDoc {
  const entry = insightFormat.redact(doc.entry);
  return entry === doc.entry ? doc : new InsightDoc(entry);
}

/** Makes cards for one answer to a reader in this checkout. */
export function cardsFor(place: Place): (doc: InsightDoc) => Card {
  let branch: string | null | undefined;
  let hasLanded: ((entry: InsightEntry) => boolean) | undefined;

  function isElsewhere(entry: InsightEntry): boolean {
    const { machine, commit, worktree } = entry.meta;
    if (!machine && !entry.branch && !commit) return false;
    if (branch === undefined) branch = branchOf(place);
    if (!machine && entry.branch === branch && (branch !== null || worktree === worktreeOf(place))) return false;
    hasLanded ??= landings(place);
    return !hasLanded(entry);
  }

  const present = new Map<string, boolean>();
  function exists(path: string): boolean {
    const isThere = present.get(path) ?? existsSync(`${place.checkout}/${path}`);
    present.set(path, isThere);
    return isThere;
  }

  /** A path that the text merely names may be the end of a longer one, unless its first folder is at the top. */
  function isGone(entry: InsightEntry, path: string): boolean {
    if (/[*?]|^[~/]|^\.\.|^\w:/.test(path) || exists(path)) return false;
    return entry.paths.includes(path) || (path.includes("/") && exists(path.slice(0, path.indexOf("/"))));
  }

  return (doc) => {
    const { entry, paths } = redacted(doc);
    // Work from elsewhere may name files that have simply not arrived yet.
    if (isElsewhere(entry)) return { entry, paths, isElsewhere: true, missing: [] };
    return { entry, paths, isElsewhere: false, missing: paths.filter((path) => isGone(entry, path)) };
  };
}
