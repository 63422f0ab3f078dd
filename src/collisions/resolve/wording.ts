import { join } from "node:path";
import { isSecretFile } from "../../format/secret-files.ts";
import { redact } from "../../format/secrets.ts";
import { GITLINK } from "../../git/edit-tree.ts";
import { toText } from "../../git/objects.ts";
import { clip, Page } from "../../text/budget.ts";
import { pathList } from "../../text/lists.ts";
import { inline, quote, wrap } from "../../text/quote.ts";
import type { ResolvePhrases } from "../resolve-phrases.ts";
import { sideName } from "../side-names.ts";
import { byImportance } from "../warnings/file-order.ts";
import { clashLine } from "../warnings/wording.ts";
import type { Overtaken } from "./apply.ts";
import { hasClash } from "./clash.ts";
import { isContributor } from "./combine.ts";
import type { Copy } from "./copy.ts";
import type { FileState } from "./file-state.ts";
import type { Layout } from "./lay-out.ts";
import { type Labels, labelsOf, withMarkers } from "./markers.ts";
import type { OpenCopy } from "./open-copy.ts";
import type { OpenPartner } from "./partners.ts";
import { toolAdvice } from "./tool-files.ts";

const CONFLICTS_BYTES = 4200;
const CONFLICT_BYTES = 1500;
const CLASH_ADVICE =
  'A conflict with an "earlier resolution" is not between the two sides. "Current work" is how their files merge now, and the resolution was made before the latest changes. Keep those changes, and what they still need of the resolution.';

export function layoutWords(
  copy: Copy,
  { open, content, breaks, overtaken, leftOut, hasLinkedPackages }: Layout,
  checkout: string,
  phrases: ResolvePhrases,
): string {
  const [ours, theirs] = [inline(open.labels[0], 80), inline(open.labels[1], 80)];
  const conflicts = byImportance(content.open, ([path]) => path);
  const items = [
    ...breaks.map((clash) => clashLine(clash, theirs)),
    ...conflicts.flatMap(([path, state]) => [
      ...overtakenItem(copy, toText(path), overtaken.get(path)),
      ...conflictItems(copy, toText(path), state, [ours, theirs]),
    ]),
  ];
  const hasClashes = conflicts.some(([, state]) => hasClash(state));
  const exception = hasClashes || overtaken.size > 0 ? ", except where it meets newer work" : "";
  const page = new Page(CONFLICTS_BYTES);
  const isCut = page.fill(items, (item) => item).length < items.length;
  const task =
    items.length > 0
      ? "Edit the files in the copy: settle each conflict so that both sides' work does what it should, and mend whatever else the two need to work together, also outside the markers."
      : `${leftOut.length > 0 ? "The rest" : "It"} merges without a conflict. If the two need anything mended to work together, mend it in the copy.`;
  return [
    `Your work and that of ${theirs} are merged in ${inline(copy.folder, 500)}`,
    "This is a copy. Neither checkout nor branch changes, and the other side's work stays out of yours.",
    open.replaces.length > 0 && `What was resolved earlier is already in it${exception}.`,
    hasClashes && CLASH_ADVICE,
    wrap(page.lines),
    isCut &&
      `Not all are shown. The files with conflicts: ${pathList(
        conflicts.map(([path]) => toText(path)),
        12,
      )}.`,
    leftOut.length > 0 && `Uncommitted changes to ${pathList(leftOut)} are left out, as secret or too large.`,
    `${task} Run the tests there, and then ${phrases.done}.`,
    toolAdvice(checkout, hasLinkedPackages),
  ]
    .filter(Boolean)
    .join("\n");
}

function overtakenItem(copy: Copy, path: string, overtaken: Overtaken | undefined): string[] {
  if (!overtaken) return [];
  const { by, version } = overtaken;
  const earlier = !version
    ? "That resolution removed the file"
    : version.mode.startsWith("100")
      ? `The file as it was resolved then is ${inline(join(copy.outer, "earlier", path), 500)}`
      : `That resolution made it a link to ${inline(toText(version.content))}`;
  return [`- ${inline(path, 200)}: newer work conflicts where ${inline(by, 80)} resolved it earlier. ${earlier}.`];
}

function conflictItems(copy: Copy, path: string, state: FileState, labels: Labels): string[] {
  const name = inline(path, 200);
  if (state.kind === "whole") return [`- ${name}: ${wholeConflict(copy, path, state, labels)}`];
  if (state.kind !== "text" || isSecretFile(path)) return [`- ${name} has conflict markers.`];
  let line = 1;
  return state.chunks.flatMap((chunk) => {
    const [start, text] = [line, typeof chunk === "string" ? chunk : withMarkers(chunk, labels)];
    line += text.split("\n").length - 1;
    if (typeof chunk === "string") return [];
    return `${name}, from line ${start}:\n${clip(quote(redact(toText(text).trimEnd()).text), CONFLICT_BYTES)}`;
  });
}

function wholeConflict(
  copy: Copy,
  path: string,
  { stages, clash }: FileState & { kind: "whole" },
  sides: Labels,
): string {
  const [base, ours, theirs] = stages;
  const labels = labelsOf(sides, clash).map((label) => (clash ? `the ${inline(label, 300)}` : label));
  if (ours?.mode === GITLINK || theirs?.mode === GITLINK) return "a submodule, which a copy cannot settle. Leave it.";
  if (ours && theirs) {
    const file = inline(join(copy.outer, "theirs", path), 500);
    const other = theirs.mode.startsWith("100") ? ` is ${file}` : ` is a link to ${inline(toText(theirs.content))}`;
    const cause = clash ? "it has two versions" : "both changed it";
    return `${cause}, and markers cannot show that. The copy has the version of ${labels[0]}. That of ${labels[1]}${other}.`;
  }
  if (!ours && !theirs) return "the two sides moved or deleted it in different ways. It is not in the copy.";
  const [has, lacks] = ours ? labels : labels.toReversed();
  if (clash) return `${has} has it, and ${lacks} does not. The copy has it: keep, move or delete it.`;
  const cause = base
    ? `${has} changed or moved it, and ${lacks} deleted it`
    : `${has} has it here, which clashes with a move or a folder of ${lacks}`;
  return `${cause}. The copy has it: keep, move or delete it.`;
}

export function keptWords(
  folder: string,
  { labels }: OpenCopy,
  conflicts: readonly string[],
  phrases: ResolvePhrases,
): string {
  const left = conflicts.length > 0 ? `Markers remain in ${pathList(conflicts, 12)}.` : "No markers remain.";
  return [
    `The copy merged with ${inline(labels[1], 80)} is still open, and keeps its edits: ${inline(folder, 500)}`,
    `${left} To record it, ${phrases.done}. To drop its edits, ${phrases.abort}.`,
  ].join("\n");
}

export function recordedWords(
  recorded: readonly string[],
  remaining: readonly OpenPartner[],
  { contributors }: OpenCopy,
  phrases: ResolvePhrases,
): string {
  const outcome =
    recorded.length > 0
      ? `Recorded the resolution of ${pathList(recorded, 12)}, and removed the copy. Your checkout is unchanged, and should stay without the other side's work. Tell the user to merge with \`khala merge BRANCH\` in place of \`git merge\`, which applies the resolution.`
      : "The copy had no changes, and is removed.";
  const listed = (isWanted: (partner: OpenPartner) => boolean): string =>
    remaining
      .filter((partner) => partner.paths.length > 0 && isWanted(partner))
      .slice(0, 3)
      .map(({ side, paths }) => `with ${inline(sideName(side), 80)} in ${pathList(paths)}`)
      .join(", and ");
  const own = listed(({ isTheirs }) => !isTheirs);
  // A conflict that this copy was made for must not pass for settled, whoever is asked now.
  const theirs = listed(({ isTheirs, side }) => isTheirs && contributors.some((each) => isContributor(side, each)));
  const beyond = [...new Set(remaining.flatMap((partner) => partner.beyond))];
  return [
    outcome,
    own && `A conflict is still open ${own}. To settle it, ${phrases.resolve}.`,
    theirs && `A conflict is still open ${theirs}. The other side is to settle it.`,
    beyond.length > 0 &&
      `A copy cannot settle the conflict in ${pathList(beyond)}, which is in a submodule, secret or too large. Tell the user.`,
  ]
    .filter(Boolean)
    .join("\n");
}
