import { rmSync } from "node:fs";
import { batchesOf } from "../../format/batches.ts";
import { composeInsight } from "../../format/compose.ts";
import type { Entry, InsightEntry } from "../../format/entries.ts";
import { fragmentTest } from "../../format/fragments.ts";
import { isAmong } from "../../format/sameness.ts";
import { toName } from "../../format/session-name.ts";
import { withdrawnTitle } from "../../format/words.ts";
import { idsEndedBy } from "../../insights/catalog.ts";
import { append } from "../../store/append.ts";
import { statOf } from "../../store/files.ts";
import type { Log } from "../../store/log.ts";
import { keptFolder } from "../../store/place.ts";
import type { Project } from "../../store/project.ts";
import { backupsOf } from "../backup.ts";
import { type Edit, leftoversOf, rewrite, whileLocked } from "../rewrite.ts";
import { clearFalseAlarm } from "../vanished-notice.ts";
import { copiesOf } from "./find.ts";
import { strayLineMatches } from "./matching.ts";
import { type Plan, select } from "./plan.ts";
import { purgedKeys } from "./purged.ts";
import { scrubState } from "./scrub.ts";

const BATCH = 5000;

/** Carries out a plan that a person has confirmed. Entries written since it was made stay. */
export async function purge(project: Project, plan: Plan): Promise<void> {
  await remove(project, plan, () => keepWithdrawn(project, plan));
}

/** Follows a purge made elsewhere. Keys that no entry has yet are remembered too. */
export async function purgeKeys(project: Project, given: Iterable<string>): Promise<void> {
  const keys = new Set(given);
  await remove(project, { ...select(project, (entry) => isAmong(keys, entry)), listed: () => keys });
}

async function remove(project: Project, plan: Plan, prepare?: () => void): Promise<void> {
  const { takes, traces, matching, all = false, isLocal = false } = plan;
  const { place } = project;
  if (!statOf(place.store) && !statOf(place.state)) return;
  await whileLocked(project, async () => {
    prepare?.();
    if (!isLocal) {
      // From here on nothing heals, restores or imports these entries, and sync has the other machines purge them.
      const known = purgedKeys(project).read();
      for (const batch of batchesOf(plan.listed(), BATCH))
        purgedKeys(project).add(batch.filter((key) => !known.has(key)));
    }
    const edit: Edit = {
      dropsEntry: takes,
      dropsLine: (line) => all || (matching !== undefined && strayLineMatches(line, matching)),
    };
    for (const backup of backupsOf(project)) {
      const count = backup.log === project.insights ? plan.counts.insights : plan.counts.stream;
      const copies = copiesOf(project, backup);
      const hasLeftovers = copies.flatMap(leftoversOf).some((path) => statOf(path));
      if (count === 0 && !all && matching === undefined && !hasLeftovers) continue;
      const fragments = all ? new Set() : await fragmentsOf(copies, takes);
      const dropsFragment = (piece: Buffer): boolean => fragments.has(piece.toString("latin1"));
      for (const log of copies) await rewrite(log, { ...edit, dropsFragment });
      backup.compareAnew();
    }
    const matches = (text: string): boolean => all || (matching !== undefined && text.includes(matching));
    scrubState(project, { traces, matches, keepsTasks: isLocal });
    if (all) rmSync(keptFolder(place), { recursive: true, force: true });
    clearFalseAlarm(project);
  });
}

/** What killed writes left of the purged entries, as Latin-1. */
async function fragmentsOf(copies: readonly Log<Entry>[], takes: Plan["takes"]): Promise<Set<string>> {
  const pieces = new Set<string>();
  const collect = (piece: Buffer): boolean => {
    if (piece.toString().trim() !== "") pieces.add(piece.toString("latin1"));
    return false;
  };
  // An edit that drops nothing only reads.
  for (const log of copies) await rewrite(log, { dropsFragment: collect });
  const fragments = new Set<string>();
  for (const log of pieces.size > 0 ? copies : []) {
    for (const batch of batchesOf(log.each(), BATCH)) {
      const purged = batch.filter(takes);
      if (purged.length === 0) continue;
      const isFragment = fragmentTest(log.format, purged);
      for (const piece of pieces) if (isFragment(Buffer.from(piece, "latin1"))) fragments.add(piece);
    }
  }
  return fragments;
}

/** Without its correction an insight would hold again, so a retraction with none of the purged words stands in. */
function keepWithdrawn(project: Project, { takes, hasCorrection }: Plan): void {
  if (!hasCorrection) return;
  const correctors = new Map<string, string>();
  const stillEnded = new Set<string>();
  for (const entry of project.insights.each()) {
    for (const id of idsEndedBy(entry)) {
      if (takes(entry)) correctors.set(id, entry.session);
      else stillEnded.add(id);
    }
  }
  const retractions: InsightEntry[] = [];
  for (const old of project.insights.each()) {
    const corrector = correctors.get(old.id);
    if (corrector === undefined || takes(old) || stillEnded.has(old.id)) continue;
    stillEnded.add(old.id);
    const { entry } = composeInsight({
      session: toName(corrector) ?? "khala",
      title: withdrawnTitle(project.insights.format.redact(old).title),
      body: "The entry that withdrew this was purged.",
      meta: { retracts: [old.id] },
    });
    retractions.push(entry);
  }
  if (retractions.length > 0) append(project, project.insights, retractions);
}
