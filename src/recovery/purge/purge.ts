import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { composeInsight } from "../../format/compose.ts";
import type { InsightEntry } from "../../format/entries.ts";
import { fragmentTest } from "../../format/fragments.ts";
import { toName } from "../../format/limits.ts";
import { isAmong } from "../../format/sameness.ts";
import { taskIn, withdrawnTitle } from "../../format/words.ts";
import { idsEndedBy } from "../../insights/catalog.ts";
import { eraseNotes } from "../../sessions/inbox.ts";
import { remoteSessionsFile } from "../../sessions/remote.ts";
import { rosterOf } from "../../sessions/roster.ts";
import { append } from "../../store/append.ts";
import { clearErrorLog } from "../../store/error-log.ts";
import { statOf } from "../../store/files.ts";
import type { Project } from "../../store/project.ts";
import { backupsOf } from "../backup.ts";
import { reported } from "../restore.ts";
import { type Edit, rewrite, whileLocked } from "../rewrite.ts";
import { strayLineMatches, textsOf } from "./matching.ts";
import { copiesOf, type Plan, select } from "./plan.ts";
import { purgedKeys } from "./purged.ts";

/** Carries out a plan that a person has confirmed. Entries written since it was made stay. */
export async function purge(project: Project, plan: Plan): Promise<void> {
  await remove(project, plan, () => keepWithdrawn(project, plan));
}

/** Follows a purge made elsewhere. Keys that no entry has yet are remembered too. */
export async function purgeKeys(project: Project, given: Iterable<string>): Promise<void> {
  const keys = new Set(given);
  await remove(project, { ...select(project, (entry) => isAmong(keys, entry)), listed: keys });
}

async function remove(project: Project, plan: Plan, prepare?: () => void): Promise<void> {
  const { keys, all = false, matching } = plan;
  const { place } = project;
  if (!statOf(place.store) && !statOf(place.state)) return;
  await whileLocked(project, async () => {
    prepare?.();
    if (plan.isLocal) {
      // Until the backup is rewritten too, a stream line that goes with a forgotten insight looks like a new loss.
      reported(place).add(plan.entries.map(({ id }) => id));
    } else {
      // From here on nothing heals, restores or imports these entries, and sync has the other machines purge them.
      const known = purgedKeys(project).read();
      purgedKeys(project).add([...plan.listed].filter((key) => !known.has(key)));
    }
    const edit: Edit = {
      dropsEntry: ({ key }) => keys.has(key),
      dropsLine: (line) => all || (matching !== undefined && strayLineMatches(line, matching)),
    };
    for (const backup of backupsOf(project)) {
      const isInsights = backup.log === project.insights;
      const entries = plan.entries.filter((entry) => "title" in entry === isInsights);
      const dropsFragment = fragmentTest(backup.log.format, entries);
      for (const log of copiesOf(project, backup)) await rewrite(log, { ...edit, dropsFragment });
      backup.compareAnew();
    }
    if (plan.isLocal) reported(place).clear();
    scrubState(project, plan, (text) => all || (matching !== undefined && text.includes(matching)));
    // An error's message may quote an entry.
    clearErrorLog(place);
  });
}

/** Without its correction an insight would hold again, so a retraction with none of the purged words stands in. */
function keepWithdrawn(project: Project, { keys, entries, all }: Plan): void {
  if (!all && !entries.some((entry) => "title" in entry && idsEndedBy(entry).length > 0)) return;
  const correctors = new Map<string, string>();
  const stillEnded = new Set<string>();
  for (const entry of project.insights.each()) {
    for (const id of idsEndedBy(entry)) {
      if (keys.has(entry.key)) correctors.set(id, entry.session);
      else stillEnded.add(id);
    }
  }
  const retractions: InsightEntry[] = [];
  for (const old of project.insights.each()) {
    const corrector = correctors.get(old.id);
    if (corrector === undefined || keys.has(old.key) || stillEnded.has(old.id)) continue;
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

/** Sessions' tasks and queued notes may repeat an entry's words, and so may the caches. */
function scrubState(project: Project, plan: Plan, matches: (text: string) => boolean): void {
  const { place } = project;
  const roster = rosterOf(project);
  const texts = plan.all ? [] : plan.entries.flatMap(textsOf).filter(Boolean);
  const sessions = join(place.state, "sessions");
  for (const key of statOf(sessions)?.isDirectory() ? readdirSync(sessions) : []) {
    const folder = roster.folderOf(key);
    if (!statOf(folder)?.isDirectory()) continue;
    const profile = roster.profile(key);
    if (profile && profile.task !== profile.name) {
      const isPurged = matches(profile.task) || texts.some((text) => taskIn(text) === profile.task);
      if (isPurged) roster.save({ ...profile, task: profile.name });
    }
    const quoted = [
      ...texts.map((text) => text.slice(-40)),
      ...(profile?.task === roster.profile(key)?.task ? [] : [profile?.task ?? ""]),
    ];
    eraseNotes(folder, (note) => matches(note) || quoted.some((words) => note.includes(words)));
  }
  for (const cache of [join(place.state, "overlap"), remoteSessionsFile(place)])
    rmSync(cache, { recursive: true, force: true });
}
