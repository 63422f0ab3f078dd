import type { Entry } from "../format/entries.ts";
import { numberOfKey } from "../format/identity.ts";
import { lineageOf } from "../format/sameness.ts";
import { prepareStore } from "../store/append.ts";
import type { Project } from "../store/project.ts";
import { type Backup, backupsOf } from "./backup.ts";
import { narrowMode } from "./permissions.ts";
import { rewrite, whileLocked } from "./rewrite.ts";
import { type Counts, readVanished, type Vanished, vanished } from "./vanished.ts";
import { clearFalseAlarm, reported } from "./vanished-notice.ts";

/**
 * Puts the vanished entries back where they were, in front of those written since: a claim must come before its
 * release. They keep their keys, so no session is told of one twice.
 */
export async function restore(project: Project): Promise<Counts> {
  const [insights, stream] = backupsOf(project);
  if (!insights.exists()) return { insights: 0, stream: 0 };
  return whileLocked(project, async () => {
    const counts = { insights: await restoreFile(project, insights), stream: await restoreFile(project, stream) };
    reported(project.place).clear();
    clearFalseAlarm(project);
    return counts;
  });
}

async function restoreFile(project: Project, backup: Backup<Entry>): Promise<number> {
  const { log, copy } = backup;
  backup.catchUp({ now: true });
  const lost = vanished(project, backup);
  if (lost.length === 0) return 0;
  prepareStore(project);
  // A file that was created anew has default permissions, which may be wider than the lost one's.
  log.append([]);
  narrowMode(log.path, copy.stat()?.mode ?? 0o777);

  const waiting = new Map<number | undefined, Vanished[]>();
  for (const each of lost) {
    if (!waiting.has(each.before)) waiting.set(each.before, []);
    waiting.get(each.before)?.push(each);
  }
  if (lost.some(({ before }) => before !== undefined)) {
    await rewrite(log, {
      insertBefore(entry) {
        const lineage = numberOfKey(lineageOf(entry));
        const group = waiting.get(lineage);
        return waiting.delete(lineage) ? readVanished(copy, group ?? []) : undefined;
      },
    });
  }
  for (const group of waiting.values()) for (const batch of readVanished(copy, group)) log.append(batch);
  backup.compareAnew();
  return lost.length;
}
