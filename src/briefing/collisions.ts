import type { InsightEntry } from "../format/entries.ts";
import type { OverlapKind, Side } from "../overlap/merge.ts";
import type { LineRange } from "../overlap/regions.ts";
import { inline, quote, quoted, wrap } from "./quote.ts";

/** Another session, as a warning names it. */
export interface Other {
  readonly name: string;
  readonly task: string;
  readonly branch?: string | null;
}

export interface Clash {
  readonly kind: OverlapKind;
  readonly ours: Side;
  readonly theirs: Side;
}

interface Held {
  readonly session: string;
  readonly pattern: string;
  readonly reason: string;
  readonly until: string;
}

interface Words {
  readonly context: string;
  readonly notice: string;
}

export const LISTED_CLASHES = 5;

function some(items: readonly string[], most: number): string {
  return items.slice(0, most).join(", ") + (items.length > most ? ` and ${items.length - most} more` : "");
}

export function pathList(paths: readonly string[], most = 3): string {
  return some(
    paths.map((path) => inline(path, 120)),
    most,
  );
}

export function rangesText(lines: readonly LineRange[]): string {
  return some(
    lines.map(([first, last]) => (first === last ? `${first}` : `${first}-${last}`)),
    4,
  );
}

function who({ name, task, branch }: Other): string {
  return `${inline(name, 80)} (${branch ? `branch ${inline(branch, 60)}; ` : ""}task: ${quoted(task, 120)})`;
}

function deed({ action, lines, path }: Side, kind: OverlapKind): string {
  const range = lines.length > 1 || lines[0]?.[0] !== lines[0]?.[1] ? "lines" : "line";
  const changed = lines.length > 0 ? `changed ${range} ${rangesText(lines)}` : "";
  if (action === "deletes") return "deleted it";
  if (action === "adds") return `added ${inline(path, 120)}`;
  if (action === "renames") return `moved it to ${inline(path, 120)}${changed && ` and ${changed}`}`;
  return changed || (kind === "binary" ? "changed it (binary)" : "changed it");
}

/** `insights` are the other session's, redacted. */
export function conflictWords(other: Other, clashes: readonly Clash[], insights: readonly InsightEntry[]): Words {
  const name = inline(other.name, 80);
  const paths = clashes.map(({ ours }) => ours.path);
  const lines = clashes.slice(0, LISTED_CLASHES).map(({ kind, ours, theirs }) => {
    const theirName = theirs.action === "edits" && theirs.path !== ours.path ? ` of ${inline(theirs.path, 120)}` : "";
    return `- ${inline(ours.path, 120)}: you ${deed(ours, kind)}; ${name} ${deed(theirs, kind)}${theirName}.`;
  });
  const more = clashes.length - lines.length;
  const context = [
    `Merge conflict ahead with ${who(other)}, which works in another worktree:`,
    ...lines,
    ...(more > 0 ? [`- ${more} more files, which \`khala overlaps\` lists.`] : []),
    ...insights.map(({ id, title, body }) => `${name}'s insight [${id}]:\n${quote(inline(`${title}: ${body}`, 705))}`),
  ];
  return { context: context.join("\n"), notice: `Khala: conflict with ${name} in ${pathList(paths)}` };
}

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

export function timeLeft(until: string): string {
  const minutes = Math.max(1, Math.round((Date.parse(until) - Date.now()) / 60_000));
  return minutes < 120 ? `${minutes} min` : `${Math.round(minutes / 60)} h`;
}

export function claimText({ session, pattern, reason, until }: Held): string {
  const why = reason ? `: ${quoted(reason)}` : "";
  return `${inline(session, 80)} has claimed ${inline(pattern, 120)} for another ${timeLeft(until)}${why}.`;
}

export function stopText(paths: readonly string[], claims: readonly Held[]): string {
  return [
    `Khala stopped this edit of ${pathList(paths)} once, because another session is reworking that path.`,
    wrap(claims.slice(0, 5).map(claimText)),
    "If the edit is still needed, make it again and it will go through.",
  ].join("\n");
}
