import type { Overlap } from "../find-overlaps.ts";

const CHANGELOG =
  /(?:^|\/)(?:change-?log|changes|history|news|release[-_]?notes|releases|authors|contributors)(?:\.(?:md|rst|txt|adoc|markdown))?$/i;
const LOCK_FILE = /(?:[.-]lock(?:\.json|\.ya?ml|b|file)?|(?:^|\/)(?:go\.sum|npm-shrinkwrap\.json|Package\.resolved))$/i;

/** Source first, then changelogs, then lock files. Otherwise the order stays. */
export function byImportance<T>(items: readonly T[], pathOf: (item: T) => string): T[] {
  return items.toSorted((a, b) => rankOf(pathOf(a)) - rankOf(pathOf(b)));
}

export function isSource(path: string): boolean {
  return rankOf(path) === 0;
}

function rankOf(path: string): number {
  return LOCK_FILE.test(path) ? 2 : CHANGELOG.test(path) ? 1 : 0;
}

/** Whether the order of lines in such a file is a matter of taste. In code, keeping both sides' lines can break it. */
export function isList(path: string): boolean {
  return CHANGELOG.test(path) || /\.(?:md|rst|txt|adoc|log|jsonl|\w*ignore)$/i.test(path);
}

/** Open conflicts first, then resolved ones, then the rest. Within each, a file's overlaps stay together. */
export function byUrgency<T extends Pick<Overlap, "path" | "conflict" | "resolved">>(overlaps: readonly T[]): T[] {
  const rank = ({ conflict, resolved }: T): number => (conflict ? Number(resolved) : 2);
  const byName = overlaps.toSorted((a, b) => a.path.localeCompare(b.path));
  return byImportance(byName, ({ path }) => path).sort((a, b) => rank(a) - rank(b));
}
