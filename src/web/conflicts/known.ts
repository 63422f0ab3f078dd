import type { Comparison, Findings, Side } from "../../collisions/compare/findings.ts";
import type { FileSide } from "../../collisions/compare/merge.ts";
import type { Overlap, OverlapReport } from "../../collisions/find-overlaps.ts";
import { labelOf, reportOf } from "../../collisions/report.ts";
import { hash } from "../../format/hash.ts";
import { workers } from "../../sessions/workers.ts";
import type { Project } from "../../store/project.ts";
import { AllPairs } from "./all-pairs.ts";

/** One of a conflict's two sides. Sessions that share a checkout are one side with several names. */
export interface Party {
  readonly names: readonly string[];
  readonly side: Side;
  readonly file: FileSide;
}

/** A conflict of the public report, with what the check behind it knows besides. */
export interface Conflict {
  readonly id: string;
  readonly overlap: Overlap;
  /** Both are missing if a session joined or left while the report was made. */
  readonly comparison?: Comparison;
  readonly parties: readonly Party[];
}

/** The report of some findings, by default the latest, and its conflicts with the open ones first. Starts no git. */
export function conflictsIn(
  project: Project,
  findings: Findings = project.state(AllPairs).latest(),
): { report: OverlapReport; conflicts: Conflict[] } {
  const report = reportOf(project, findings);
  const sides = new Map(findings.sides.map((side) => [side.id, side]));
  const live = workers(project);
  const namesOf = new Map(
    findings.sides.map((side) => [
      side.id,
      [labelOf(side), ...live.flatMap(({ name, checkoutId }) => (checkoutId === side.id ? name : []))],
    ]),
  );
  const isOn = (id: string, name: string): boolean => namesOf.get(id)?.includes(name) === true;

  function partiesIn(comparison: Comparison, { sessions, kind, name, paths }: Overlap): Party[] {
    if (!comparison.sides.every((id) => sessions.some((each) => isOn(id, each)))) return [];
    const pair = comparison.sides.flatMap((id) => sides.get(id) ?? []);
    const names = pair.map(({ id }) => sessions.filter((each) => isOn(id, each)));
    const isSame = (file: FileSide, index: number): boolean =>
      file.part?.name === name && file.path === paths[names[index]?.[0] ?? ""];
    const found = comparison.overlaps.find((each) => each.conflict && each.kind === kind && each.sides.every(isSame));
    const parties = found?.sides.map((file, at) => ({ file, names: names[at] ?? [], side: pair[at] as Side })) ?? [];
    return parties.sort((a, b) => (`${a.names}` < `${b.names}` ? -1 : 1));
  }

  function conflictOf(overlap: Overlap): Conflict {
    const idOf = (between: readonly string[]): string => hash(JSON.stringify([overlap.path, between, overlap.name]));
    for (const comparison of findings.comparisons) {
      const parties = partiesIn(comparison, overlap);
      // Not by the names, which change when a session ends.
      if (parties.length > 0) return { id: idOf(comparison.sides), overlap, comparison, parties };
    }
    return { id: idOf(overlap.sessions), overlap, parties: [] };
  }

  return { report, conflicts: report.overlaps.filter(({ conflict }) => conflict).map(conflictOf) };
}
