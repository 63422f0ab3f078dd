import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { KhalaError } from "../../errors.ts";
import { checkoutId } from "../../git/checkout-id.ts";
import { copyObjects, createScratch } from "../../git/detached.ts";
import { toText } from "../../git/objects.ts";
import type { Project } from "../../store/project.ts";
import { withCurrentSides } from "../compare/current.ts";
import type { Findings } from "../compare/findings.ts";
import type { FileOverlap } from "../compare/merge.ts";
import { combine, type Group, gather, isParty, treeOf } from "./combine.ts";
import type { Copy, CopyContent, OpenCopy } from "./copy.ts";
import { noteLanded } from "./landed.ts";
import { choosePartners, conflictsBetween, sideName, unreadable } from "./partners.ts";
import { tracesOf } from "./traces.ts";

/** Who asks for a copy. */
export interface Resolver {
  readonly name: string;
  readonly author?: string | undefined;
}

export interface Layout {
  readonly open: OpenCopy;
  readonly content: CopyContent;
  /** Clashes of names and numbers between the two sides, which leave no markers. */
  readonly breaks: readonly FileOverlap[];
  /** Secret and huge files, whose uncommitted changes are not in the copy. */
  readonly leftOut: readonly string[];
}

/** Writes the merge of this checkout's work and its partners' into the copy's folder. */
export async function layOut(project: Project, copy: Copy, resolver: Resolver, partner?: string): Promise<Layout> {
  const { place } = project;
  await copy.prepare();
  const { lasting, layout } = await withCurrentSides(project, async ({ scratch, ...findings }) => {
    const own = findings.sides.find(({ id }) => id === checkoutId(place));
    if (!own) throw new KhalaError("unavailable", `${place.checkout} is no checkout that git can merge.`);
    if (!isParty(own)) throw unreadable(own);
    await noteLanded(scratch, place, findings);
    const [[, ...allies], [other, ...others]] = choosePartners(findings, own, partner);
    const groups = [await gather(scratch, place, own, allies), await gather(scratch, place, other, others)] as const;
    const combination = await combine(scratch, place, ...groups);
    if (!combination) throw new KhalaError("unavailable", `${sideName(other)} shares no history with this checkout.`);

    const labels = [labelOf(groups[0]), labelOf(groups[1])] as const;
    const tree = await treeOf(scratch, combination, labels);
    const lasting = await createScratch(copy.state, scratch.commonDir);
    await copyObjects(scratch, lasting, tree, own.head);
    const breaks = breaksBetween(findings, groups);
    const open: OpenCopy = {
      format: 1,
      by: resolver.name,
      author: resolver.author,
      contributors: ([0, 1] as const).flatMap((group) =>
        groups[group].parties.map((party) => ({ id: party.id, name: sideName(party), group })),
      ),
      covers: breaks.flatMap(({ sides }) => sides.map(({ path }) => path)),
      replaces: combination.applied.flatMap(({ id, replaces }) => [id, ...replaces]),
      objectFormat: scratch.format,
      tree,
      labels,
    };
    const content: CopyContent = {
      original: [...combination.original],
      open: [...combination.files].filter(([, { kind }]) => kind !== "merged"),
      traces: await Promise.all(groups.map((group) => tracesOf(scratch, combination.trees.base, group.tree))),
    };
    const leftOut = [...new Set(groups.flatMap(({ parties }) => parties.flatMap(({ uncopied }) => uncopied)))];
    return { lasting, layout: { open, content, breaks: breaks.filter(({ resolved }) => !resolved), leftOut } };
  });
  await copy.write(lasting, layout.open, layout.content);
  writeTheirVersions(copy, layout.content);
  return layout;
}

function labelOf({ parties }: Group): string {
  return parties.map(sideName).join("+");
}

/** Git merges these cleanly, so only the comparison knows of them. */
export function isBreak({ kind }: { readonly kind: string }): boolean {
  return kind === "name" || kind === "number";
}

function breaksBetween(findings: Findings, [ours, theirs]: readonly [Group, Group]): FileOverlap[] {
  return ours.parties.flatMap((a) => theirs.parties.flatMap((b) => conflictsBetween(findings, a, b).filter(isBreak)));
}

/** Where both sides have a file that markers cannot show, the copy has ours, and theirs lies beside the copy. */
function writeTheirVersions({ outer }: Copy, { open }: CopyContent): void {
  for (const [path, state] of open) {
    const [, ours, theirs] = state.kind === "whole" ? state.stages : [];
    if (!ours || !theirs?.mode.startsWith("100")) continue;
    const file = join(outer, "theirs", toText(path));
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, theirs.content, "latin1");
  }
}
