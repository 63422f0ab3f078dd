import { messageOf } from "../../errors.ts";
import { checkoutId } from "../../git/checkout-id.ts";
import { isUnfetched } from "../../git/unfetched.ts";
import { withDetails } from "../warnings/details.ts";
import type { Checkout } from "./checkouts.ts";
import type { Comparison, Findings } from "./findings.ts";
import { rememberChanges } from "./landings.ts";
import { comparePair } from "./pair.ts";
import { listWork, mainSource, measure, type Setting, type Source } from "./sides.ts";

/**
 * Which pairs are compared. `live`: those with a live side, which are all that warnings need. `here`: also those with
 * this process's own checkout, which from here on is a side even without changes. `recent`: every pair. `all`: worktrees
 * that have lain untouched as well.
 */
export type PairScope = "live" | "here" | "recent" | "all";

export interface Compared extends Findings {
  /** What git failed at. Each is also the `problem` of a side or comparison. */
  readonly errors: unknown[];
  /** The part that sessions are told of. */
  readonly forSessions: Findings;
}

const NOT_FETCHED = "this partial clone has not fetched the files that it takes";

/** Compares the latest scans with each other and with the main line. Results in `last` that still hold are kept. */
export async function compareAll(
  setting: Setting,
  checkouts: readonly Checkout[],
  last: Findings,
  scope: PairScope,
): Promise<Compared> {
  const errors: unknown[] = [];
  const explain = (error: unknown): string => {
    const isExpected = isUnfetched(setting.scratch, error);
    if (!isExpected) errors.push(error);
    return isExpected ? NOT_FETCHED : messageOf(error);
  };
  const measured = (listed: Source): Promise<Source> =>
    measure(setting, listed).catch((error) => ({
      ...listed,
      side: { ...listed.side, tree: null, problem: explain(error) },
    }));

  const here = scope === "live" ? undefined : checkoutId(setting.project.place);
  const live = checkouts.flatMap(({ workers }) => workers);
  const work: Source[] = [];
  for (const listed of listWork(setting, checkouts)) {
    if (listed.isOld && scope !== "all" && listed.side.id !== here) continue;
    const source = await measured(listed);
    const { side } = source;
    if (side.kind !== "live" && side.id !== here && side.files.length === 0 && !side.problem) continue;
    work.push(source);
    const before = last.sides.find(({ id }) => id === side.id);
    if (side.tree !== before?.tree || side.kind !== before.kind) await rememberChanges(setting, side, live);
  }
  work.sort((a, b) => (a.side.id < b.side.id ? -1 : 1));
  const mains = await Promise.all(setting.mainLine.targets.map((target) => measured(mainSource(setting, target))));

  const known = new Map(last.comparisons.map((comparison) => [comparison.key, comparison]));
  const readable = work.filter(({ side }) => side.tree);
  const isWanted = ({ side }: Source): boolean =>
    scope === "recent" || scope === "all" || side.kind === "live" || side.id === here;
  const comparisons: Comparison[] = [];
  for (const [index, a] of readable.entries()) {
    for (const b of [...readable.slice(index + 1), ...mains.filter(({ side }) => side.tree)]) {
      if (!isWanted(a) && !isWanted(b)) continue;
      if (a.leftBy?.includes(b.side.id) || b.leftBy?.includes(a.side.id)) continue;
      const failed = (error: unknown): Comparison => {
        return { sides: [a.side.id, b.side.id], baselines: null, overlaps: [], problem: explain(error), key: "" };
      };
      comparisons.push(await comparePair(setting, a, b, known).catch(failed));
    }
  }
  const sources = [...work, ...mains];
  const plain = { sides: sources.map(({ side }) => side), comparisons };
  // A conflict is worth telling even without its lines.
  const findings = await withDetails(setting.scratch, setting.project.place, plain).catch((error) => {
    explain(error);
    return plain;
  });
  const old = sources.filter(({ isOld }) => isOld).map(({ side }) => side.id);
  return { ...findings, errors, forSessions: liveOnly(findings, old) };
}

function liveOnly(findings: Findings, old: readonly string[]): Findings {
  const sides = findings.sides.filter(({ id }) => !old.includes(id));
  const kinds = new Map(sides.map(({ id, kind }) => [id, kind]));
  const isKept = ({ sides }: Comparison): boolean =>
    sides.every((id) => kinds.has(id)) && sides.some((id) => kinds.get(id) === "live");
  return { sides, comparisons: findings.comparisons.filter(isKept) };
}
