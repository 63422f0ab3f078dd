import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { KhalaError } from "../../errors.ts";
import { composeInsight } from "../../format/compose.ts";
import { toName } from "../../format/limits.ts";
import { taskIn, withdrawnTitle } from "../../format/words.ts";
import { catalogOf, idsEndedBy } from "../../insights/catalog.ts";
import { eraseNotes } from "../../sessions/inbox.ts";
import { remoteSessionsFile } from "../../sessions/remote.ts";
import { rosterOf } from "../../sessions/roster.ts";
import { append } from "../../store/append.ts";
import { statOf } from "../../store/files.ts";
import { Lock } from "../../store/lock.ts";
import type { Project } from "../../store/project.ts";
import { backupsOf } from "../backup.ts";
import { copiesOf, type Plan, select, textsOf } from "./plan.ts";
import { purgedKeys } from "./purged.ts";
import { type Cut, rewrite } from "./rewrite.ts";

/** Carries out a plan that a person has confirmed. Entries written since it was made stay. */
export async function purge(project: Project, plan: Plan): Promise<void> {
  await remove(project, plan, () => keepWithdrawn(project, plan.keys));
}

/** Follows a purge made elsewhere. Keys that no entry has yet are remembered too. */
export async function purgeKeys(project: Project, given: Iterable<string>): Promise<void> {
  const keys = new Set(given);
  await remove(project, { ...select(project, ({ key }) => keys.has(key)), keys });
}

async function remove(project: Project, plan: Plan, prepare?: () => void): Promise<void> {
  const { keys } = plan;
  const { place } = project;
  if (!statOf(place.store) && !statOf(place.state)) return;
  const lock = Lock.take(join(place.state, "purge.lock"));
  if (!lock) throw new KhalaError("unavailable", "Another purge is running. Try again when it has ended.");
  try {
    prepare?.();
    // From here on nothing heals, restores, takes in or syncs these entries.
    const purged = purgedKeys(project);
    const known = purged.read();
    purged.add([...keys].filter((key) => !known.has(key)));
    const matches = (text: string): boolean =>
      plan.all || (plan.matching !== undefined && text.includes(plan.matching));
    const cut: Cut = { entry: ({ key }) => keys.has(key), strayLine: matches };
    for (const backup of backupsOf(project)) for (const log of copiesOf(project, backup)) await rewrite(log, cut);
    scrubState(project, plan, matches);
  } finally {
    lock.release();
  }
}

/** Without its correction an insight would hold again, so a retraction with none of the purged words stands in. */
function keepWithdrawn(project: Project, keys: ReadonlySet<string>): void {
  const catalog = catalogOf(project);
  const entries = catalog.docs.map(({ entry }) => entry);
  const stillEnded = new Set(entries.filter(({ key }) => !keys.has(key)).flatMap(idsEndedBy));
  for (const old of entries) {
    const correction = catalog.endedBy.get(old.id);
    if (!correction || keys.has(old.key) || stillEnded.has(old.id)) continue;
    const { entry } = composeInsight({
      session: toName(correction.session) ?? "khala",
      title: withdrawnTitle(project.insights.format.redact(old).title),
      body: "The entry that withdrew this was purged.",
      meta: { retracts: [old.id] },
    });
    append(project, project.insights, [entry]);
  }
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
