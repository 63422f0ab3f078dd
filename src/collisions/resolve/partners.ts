import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { KhalaError } from "../../errors.ts";
import type { Project } from "../../store/project.ts";
import { inline } from "../../text/quote.ts";
import type { Comparison, Findings, Side } from "../compare/findings.ts";
import { type SidedOverlap, seenFrom } from "../compare/meetings.ts";
import { sideName, sideNamed, URGENCY } from "../side-names.ts";
import { assignmentOf } from "../warnings/resolver.ts";
import { isParty, type Party } from "./combine.ts";

/** Whose work a copy merges. The first of each list is sure to be in it, and the others if they fit. */
export type Partners = readonly [ours: [Party, ...Party[]], theirs: [Party, ...Party[]]];

/** Git merges these cleanly, so only the comparison knows of them. */
export function isBreak({ kind }: { readonly kind: string }): boolean {
  return kind === "name" || kind === "number";
}

function comparisonOf({ comparisons }: Findings, a: Side, b: Side): Comparison | undefined {
  return comparisons.find(({ sides }) => sides.includes(a.id) && sides.includes(b.id));
}

/** As `ours` sees them. */
export function conflictsBetween(findings: Findings, ours: Side, theirs: Side): SidedOverlap[] {
  const comparison = comparisonOf(findings, ours, theirs);
  return comparison ? seenFrom(comparison, ours).filter(({ conflict }) => conflict) : [];
}

/** A side with which there are open conflicts. */
export interface OpenPartner {
  readonly side: Party;
  /** The files that a copy can settle, and those that it cannot: in submodules, secret or too large. */
  readonly paths: readonly string[];
  readonly beyond: readonly string[];
  /** The other side was asked to resolve them. */
  readonly isTheirs: boolean;
}

/** The most pressing first. */
export function openPartners(project: Project, findings: Findings, own: Side): OpenPartner[] {
  const isInSubmodule = (path: string): boolean =>
    path !== "." && (existsSync(join(own.checkout ?? "", path, ".git")) || isInSubmodule(posix.dirname(path)));
  return findings.sides
    .filter(isParty)
    .filter(({ id }) => id !== own.id)
    .sort((a, b) => URGENCY[a.kind] - URGENCY[b.kind])
    .flatMap((side) => {
      const open = conflictsBetween(findings, own, side).filter(({ resolved }) => !resolved);
      const paths = [...new Set(open.map(({ ours }) => ours.path))];
      const beyond = paths.filter((path) => [...own.uncopied, ...side.uncopied].includes(path) || isInSubmodule(path));
      const comparison = paths.length > 0 && comparisonOf(findings, own, side);
      if (!comparison) return [];
      const isTheirs = assignmentOf(project, findings, comparison)?.side === side.id;
      return { side, paths: paths.filter((path) => !beyond.includes(path)), beyond, isTheirs };
    })
    .sort((a, b) => Number(a.isTheirs) - Number(b.isTheirs));
}

/** One open conflict at a time, since each has to land by itself. Without any, all live work, to test it together. */
export function choosePartners(project: Project, findings: Findings, own: Party, name: string | undefined): Partners {
  const others = findings.sides.filter(({ id }) => id !== own.id);
  const named = name === undefined ? undefined : sideNamed(findings.sides, name);
  if (named?.id === own.id) {
    throw new KhalaError("bad-input", `${sideName(own)} works in this same checkout, so there is nothing to merge.`);
  }
  if (named && !isParty(named)) throw unreadable(named);
  const other = named ?? openPartners(project, findings, own).find(({ paths }) => paths.length > 0)?.side;
  if (other) return withEarlierResolvers(findings, own, other);

  const hasMet = (side: Side): boolean => conflictsBetween(findings, own, side).length > 0;
  const [first, ...rest] = others
    .filter(isParty)
    .filter((side) => hasMet(side) || (side.kind === "live" && side.files.length > 0))
    .sort((a, b) => Number(hasMet(b)) - Number(hasMet(a)));
  if (first) return [[own], [first, ...rest]];
  const unread = others.find((side) => side.kind === "live" && !isParty(side));
  if (unread) throw unreadable(unread);
  const cause = "Nothing conflicts with this checkout, and no live session in another one has changes.";
  throw new KhalaError("not-found", `${cause} \`khala resolve NAME\` merges any session or branch.`);
}

/** A copy in a checkout that has no part in a conflict would leave one side out, and show no markers. */
export function refuseConflictElsewhere(project: Project, findings: Findings, own: Side): void {
  if (own.files.length > 0 || openPartners(project, findings, own).length > 0) return;
  for (const comparison of findings.comparisons) {
    const [resolver] = assignmentOf(project, findings, comparison)?.workers ?? [];
    if (!resolver) continue;
    const sides = findings.sides.filter(({ id }) => comparison.sides.includes(id));
    const cause = `The conflict is between ${sides.map((side) => inline(sideName(side), 80)).join(" and ")}, and not in this checkout.`;
    throw new KhalaError("not-found", `${cause} Run \`khala resolve\` in ${inline(resolver.checkout, 500)}`);
  }
}

export function unreadable(side: Side): KhalaError {
  const cause = side.problem ?? "it has no commit";
  return new KhalaError("unavailable", `The work of ${sideName(side)} cannot be read now: ${cause}. Try again later.`);
}

/** A third side in the same file joins the one with which it is already resolved, so that the new resolution builds on that. */
function withEarlierResolvers(findings: Findings, own: Party, other: Party): Partners {
  const [ours, theirs]: Partners = [[own], [other]];
  // What has landed must be mergeable now, and cannot wait for a third side to land.
  if (other.kind === "main") return [ours, theirs];
  const pathsOf = (overlaps: SidedOverlap[]): string[] =>
    overlaps.flatMap((overlap) => [overlap.ours.path, overlap.theirs.path]);
  const disputed = new Set(pathsOf(conflictsBetween(findings, own, other)));
  for (const third of findings.sides.filter(isParty).filter((side) => side !== own && side !== other)) {
    const [withOwn = [], withOther = []] = [own, other].map((side) => conflictsBetween(findings, side, third));
    if (![withOwn, withOther].every((each) => pathsOf(each).some((path) => disputed.has(path)))) continue;
    if (withOther.every(({ resolved }) => resolved)) theirs.push(third);
    else if (withOwn.every(({ resolved }) => resolved)) ours.push(third);
  }
  return [ours, theirs];
}
