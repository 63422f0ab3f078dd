import type { Entry } from "../format/entries.ts";
import { numberOfKey } from "../format/identity.ts";
import { lineageOf } from "../format/sameness.ts";
import { prepareStore } from "../store/append.ts";
import type { Project } from "../store/project.ts";
import { type Backup, backupsOf } from "./backup.ts";
import { narrowMode } from "./permissions.ts";
import { rewrite, whileLocked } from "./rewrite.ts";
import { type Counts, vanished } from "./vanished.ts";
import { readVanished } from "./vanished-list.ts";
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
  if (lost.count === 0) return 0;
  prepareStore(project);
  // A file that was created anew has default permissions, which may be wider than the lost one's.
  log.append([]);
  narrowMode(log.path, copy.stat()?.mode ?? 0o777);

  // Those that belong in one place follow each other in the list.
  const waiting = new Map<number | undefined, [from: number, to: number]>();
  for (const { before, row } of lost.each()) waiting.set(before, [waiting.get(before)?.[0] ?? row, row + 1]);
  if ([...waiting.keys()].some((before) => before !== undefined)) {
    await rewrite(log, {
      insertBefore(entry) {
        const lineage = numberOfKey(lineageOf(entry));
        const rows = waiting.get(lineage);
        waiting.delete(lineage);
        return rows && readVanished(copy, lost.each(...rows));
      },
    });
  }
  for (const rows of waiting.values()) for (const batch of readVanished(copy, lost.each(...rows))) log.append(batch);
  backup.compareAnew();
  return lost.count;
}
