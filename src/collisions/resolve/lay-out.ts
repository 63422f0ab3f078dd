import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { KhalaError } from "../../errors.ts";
import { checkoutId } from "../../git/checkout-id.ts";
import { copyObjects, foldersWith } from "../../git/detached.ts";
import { toText, type Version } from "../../git/objects.ts";
import { operationIn } from "../../git/operations.ts";
import type { Channel } from "../../sessions/session.ts";
import { tryOrLog } from "../../store/error-log.ts";
import type { Place } from "../../store/place.ts";
import type { Project } from "../../store/project.ts";
import { withCurrentSides } from "../compare/current.ts";
import type { Findings } from "../compare/findings.ts";
import type { SidedOverlap } from "../compare/meetings.ts";
import { sideName } from "../side-names.ts";
import type { Overtaken } from "./apply.ts";
import { combine, type Group, gather, isParty, treeOf } from "./combine.ts";
import type { Copy, CopyContent } from "./copy.ts";
import { noteLanded } from "./expiry.ts";
import type { OpenCopy } from "./open-copy.ts";
import { linkPackages } from "./packages.ts";
import { choosePartners, conflictsBetween, isBreak, refuseConflictElsewhere, unreadable } from "./partners.ts";
import { writeToolFiles } from "./tool-files.ts";
import { tracesOf } from "./traces.ts";

/** Who resolves, and in which checkout. */
export interface Resolver {
  readonly name: string;
  readonly place: Place;
  readonly channel: Channel | "person";
}

export interface Layout {
  readonly open: OpenCopy;
  readonly content: CopyContent;
  /** Clashes of names and numbers between the two sides, which leave no markers. */
  readonly breaks: readonly SidedOverlap[];
  /** By path, the earlier resolutions of files that have a conflict of the two sides again. */
  readonly overtaken: ReadonlyMap<string, Overtaken>;
  /** Secret and huge files, whose uncommitted changes are not in the copy. */
  readonly leftOut: readonly string[];
  /** The project's own packages are installed as links, which now lead to the copy's. */
  readonly hasLinkedPackages: boolean;
}

/** Writes the merge of this checkout's work and its partners' into the copy's folder. */
export async function layOut(
  project: Project,
  { place, name: by, channel }: Resolver,
  copy: Copy,
  partner?: string,
): Promise<Layout> {
  const unfinished = place.git && (await operationIn(place.git.folder));
  if (unfinished) {
    const remedy = `\`khala merge\` applies what is resolved already. Settle the rest in the checkout, or first run \`git ${unfinished} --abort\`.`;
    throw new KhalaError("unavailable", `A ${unfinished} is in progress here, so no copy can be made. ${remedy}`);
  }
  await copy.prepare();
  const { lasting, layout } = await withCurrentSides(project, async ({ scratch, ...findings }) => {
    const own = findings.sides.find(({ id }) => id === checkoutId(place));
    if (!own) throw new KhalaError("unavailable", `${place.checkout} is no checkout that git can merge.`);
    if (!isParty(own)) throw unreadable(own);
    if (channel === "person" && partner === undefined) refuseConflictElsewhere(project, findings, own);
    await noteLanded(scratch, place, findings);
    const [[, ...allies], [other, ...others]] = choosePartners(project, findings, own, partner);
    const groups = [await gather(scratch, place, own, allies), await gather(scratch, place, other, others)] as const;
    const combination = await combine(scratch, place, ...groups);
    if (!combination) throw new KhalaError("unavailable", `${sideName(other)} shares no history with this checkout.`);

    const labels = [labelOf(groups[0]), labelOf(groups[1])] as const;
    const tree = await treeOf(scratch, combination, labels);
    const lasting = await copy.scratch();
    await copyObjects(scratch, lasting, tree, own.head);
    const breaks = breaksBetween(findings, groups);
    const open: OpenCopy = {
      format: 1,
      by,
      contributors: ([0, 1] as const).flatMap((group) =>
        groups[group].parties.map((party) => ({ id: party.id, name: sideName(party), group })),
      ),
      covers: breaks.flatMap(({ ours, theirs }) => [ours.path, theirs.path]),
      replaces: combination.applied.flatMap(({ id, replaces }) => [id, ...replaces]),
      tree,
      labels,
    };
    const content: CopyContent = {
      original: [...combination.original],
      open: [...combination.files].filter(([, { kind }]) => kind !== "merged"),
      traces: await Promise.all(groups.map((group) => tracesOf(scratch, combination.trees.base, group.tree, tree))),
    };
    const leftOut = [...new Set(groups.flatMap(({ parties }) => parties.flatMap(({ uncopied }) => uncopied)))];
    const overtaken = new Map(
      [...combination.overtaken].filter(([path]) => content.open.some(([each]) => each === path)),
    );
    const unresolved = breaks.filter(({ resolved }) => !resolved);
    return { lasting, layout: { open, content, breaks: unresolved, overtaken, leftOut } };
  });
  await copy.write(lasting, layout.open, layout.content);
  writeTheirVersions(copy, layout.content);
  for (const [path, { version }] of layout.overtaken) writeBeside(copy, "earlier", path, version);
  writeToolFiles(copy, place.checkout);
  const packages = await foldersWith(lasting.git, layout.open.tree, "package.json");
  const link = (): boolean => linkPackages(copy, place, packages);
  return { ...layout, hasLinkedPackages: tryOrLog(place, "link installed packages into the copy", link) ?? false };
}

function labelOf({ parties }: Group): string {
  return parties.map(sideName).join("+");
}

function breaksBetween(findings: Findings, [ours, theirs]: readonly [Group, Group]): SidedOverlap[] {
  return ours.parties.flatMap((a) => theirs.parties.flatMap((b) => conflictsBetween(findings, a, b).filter(isBreak)));
}

/** Where both sides have a file that markers cannot show, the copy has ours, and theirs lies beside the copy. */
function writeTheirVersions(copy: Copy, { open }: CopyContent): void {
  for (const [path, state] of open) {
    const [, ours, theirs] = state.kind === "whole" ? state.stages : [];
    if (ours && theirs) writeBeside(copy, "theirs", path, theirs);
  }
}

function writeBeside({ outer }: Copy, folder: string, path: string, version: Version | null): void {
  if (!version?.mode.startsWith("100")) return;
  const file = join(outer, folder, toText(path));
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, version.content, "latin1");
}
