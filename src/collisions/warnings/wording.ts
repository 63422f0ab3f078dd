import type { InsightEntry } from "../../format/entries.ts";
import { pathList, shortList } from "../../text/lists.ts";
import { inline, quote } from "../../text/quote.ts";
import { deedText, MERGES_CLEANLY } from "../breaks/wording.ts";
import type { FileSide, OverlapKind } from "../compare/merge.ts";
import type { LineRange } from "../compare/regions.ts";
import type { Other, Words } from "../wording.ts";
import { who } from "../wording.ts";

export interface Clash {
  readonly kind: OverlapKind;
  readonly ours: FileSide;
  readonly theirs: FileSide;
}

export const LISTED_CLASHES = 5;

export function rangesText(lines: readonly LineRange[]): string {
  return shortList(
    lines.map(([first, last]) => (first === last ? `${first}` : `${first}-${last}`)),
    4,
  );
}

function deed({ action, lines, path, part }: FileSide, kind: OverlapKind): string {
  const range = lines.length > 1 || lines[0]?.[0] !== lines[0]?.[1] ? "lines" : "line";
  if (part) return deedText(part, inline(path, 120) + (lines.length > 0 ? ` (${range} ${rangesText(lines)})` : ""));
  const changed = lines.length > 0 ? `changed ${range} ${rangesText(lines)}` : "";
  if (action === "deletes") return "deleted it";
  if (action === "adds") return `added ${inline(path, 120)}`;
  if (action === "renames") return `moved it to ${inline(path, 120)}${changed && ` and ${changed}`}`;
  return changed || (kind === "binary" ? "changed it (binary)" : "changed it");
}

/** `insights` are the other session's, redacted. */
export function conflictWords(other: Other, clashes: readonly Clash[], insights: readonly InsightEntry[]): Words {
  const name = inline(other.name, 80);
  const paths = [...new Set(clashes.map(({ ours }) => ours.path))];
  const lines = clashes.slice(0, LISTED_CLASHES).map(({ kind, ours, theirs }) => {
    const theirName =
      !theirs.part && theirs.action === "edits" && theirs.path !== ours.path ? ` of ${inline(theirs.path, 120)}` : "";
    return `- ${inline(ours.part?.name ?? ours.path, 120)}: you ${deed(ours, kind)}; ${name} ${deed(theirs, kind)}${theirName}.`;
  });
  const more = clashes.length - lines.length;
  const context = [
    `Merge conflict ahead with ${who(other)}, which works in another worktree:`,
    ...lines,
    ...(more > 0 ? [`- ${more} more files, which \`khala overlaps\` lists.`] : []),
    ...(clashes.some(({ ours }) => ours.part) ? [MERGES_CLEANLY] : []),
    ...insights.map(({ id, title, body }) => `${name}'s insight [${id}]:\n${quote(inline(`${title}: ${body}`, 705))}`),
  ];
  return { context: context.join("\n"), notice: `Khala: conflict with ${name} in ${pathList(paths)}` };
}
