import type { InsightEntry } from "../../format/entries.ts";
import { redacted } from "../../insights/cards.ts";
import { findInsight, insightsAbout } from "../../insights/lookup.ts";
import type { Project } from "../../store/project.ts";
import { pathList, shortList } from "../../text/lists.ts";
import { inline, quote } from "../../text/quote.ts";
import { deedText, MERGES_CLEANLY } from "../breaks/wording.ts";
import { isLeftBranch } from "../compare/findings.ts";
import type { SidedOverlap } from "../compare/meetings.ts";
import type { FileSide, OverlapKind } from "../compare/merge.ts";
import type { LineRange } from "../compare/regions.ts";
import { type Words, who } from "../wording.ts";
import { type Dispute, pathsIn } from "./disputes.ts";
import { landedLines, landedRemark } from "./landed.ts";

export const LISTED_CLASHES = 5;
const MOST_INSIGHTS = 2;
/** With the list of files and the insights, a warning stays within what one note may hold. */
const EXCERPTS_BYTES = 1500;

export function rangesText(lines: readonly LineRange[]): string {
  return shortList(
    lines.map(([first, last]) => (first === last ? `${first}` : `${first}-${last}`)),
    4,
  );
}

function deed({ action, lines, path, part }: FileSide, kind: OverlapKind): string {
  if (part) return deedText(part, inline(path, 120) + (lines.length > 0 ? ` (${linesText(lines)})` : ""));
  const changed = lines.length > 0 ? `changed ${linesText(lines)}` : "";
  if (action === "deletes") return "deleted it";
  if (action === "adds") return `added ${inline(path, 120)}`;
  if (action === "renames") return `moved it to ${inline(path, 120)}${changed && ` and ${changed}`}`;
  return changed || (kind === "binary" ? "changed it (binary)" : "changed it");
}

/** Such as "line 6" or "lines 7-8, 12". */
export function linesText(lines: readonly LineRange[]): string {
  return `${lines.length > 1 || lines[0]?.[0] !== lines[0]?.[1] ? "lines" : "line"} ${rangesText(lines)}`;
}

/** `name` is the other side's, and safe to show. */
export function clashLine({ kind, ours, theirs }: SidedOverlap, name: string): string {
  const theirName =
    !theirs.part && theirs.action === "edits" && theirs.path !== ours.path ? ` of ${inline(theirs.path, 120)}` : "";
  return `- ${inline(ours.part?.name ?? ours.path, 120)}: you ${deed(ours, kind)}; ${name} ${deed(theirs, kind)}${theirName}.`;
}

function headline({ party, theirSide }: Dispute): string {
  const name = inline(party.name, 80);
  if (theirSide.kind === "live") return `${who(party)}, which works in another worktree`;
  if (isLeftBranch(theirSide)) return `${name}, a branch that a session has left, and whose work has not landed`;
  if (theirSide.kind === "finished") return `${who(party)}, which has ended, and whose work has not landed`;
  if (theirSide.kind === "worktree") return `${name}, a worktree in which no session has joined`;
  return `${name}, where other work has landed`;
}

export function conflictWords(project: Project, dispute: Dispute, clashes: readonly SidedOverlap[]): Words {
  const name = inline(dispute.party.name, 80);
  const listed = clashes.slice(0, LISTED_CLASHES);
  let room = EXCERPTS_BYTES;
  const lines = listed.flatMap((clash) => {
    const excerpt = clash.theirs.excerpt?.trim() ? quote(clash.theirs.excerpt) : "";
    const fits = excerpt !== "" && Buffer.byteLength(excerpt) <= room;
    if (fits) room -= Buffer.byteLength(excerpt);
    return fits ? [`${clashLine(clash, name)} ${name} has there:`, excerpt] : clashLine(clash, name);
  });
  const more = clashes.length - listed.length;
  const context = [
    `Merge conflict ahead with ${headline(dispute)}:`,
    ...landedLines(dispute, clashes),
    ...lines,
    ...(more > 0 ? [`- ${more} more files, which \`khala overlaps\` lists.`] : []),
    ...(clashes.some(({ ours }) => ours.part) ? [MERGES_CLEANLY] : []),
    ...insightsOf(project, dispute, listed).map(
      ({ id, title, body }) => `${name}'s insight [${id}]:\n${quote(inline(`${title}: ${body}`, 705))}`,
    ),
  ];
  return {
    context: context.join("\n"),
    notice: `Khala: conflict with ${name} in ${pathList(pathsIn(clashes))}${landedRemark(dispute, clashes)}`,
  };
}

/** The other side's current insights about these files, redacted. */
function insightsOf(project: Project, { party }: Dispute, clashes: readonly SidedOverlap[]): InsightEntry[] {
  if (!party.author) return [];
  const paths = clashes.flatMap(({ ours, theirs }) => [theirs.path, ours.path]);
  const isTheirs = ({ id, session, meta, retracts }: InsightEntry): boolean =>
    (meta.by === undefined ? session === party.name : meta.by === party.author) &&
    retracts.length === 0 &&
    !findInsight(project, id)?.endedBy;
  const docs = insightsAbout(project, paths).flatMap((about) => about.find(({ entry }) => isTheirs(entry)) ?? []);
  return [...new Set(docs)].slice(0, MOST_INSIGHTS).map((doc) => redacted(doc).entry);
}
