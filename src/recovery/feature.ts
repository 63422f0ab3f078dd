import { unlinkSync } from "node:fs";
import { dirname } from "node:path";
import { quietly } from "../errors.ts";
import type { Entry } from "../format/entries.ts";
import { rosterOf } from "../sessions/roster.ts";
import type { Session } from "../sessions/session.ts";
import { randomToken, statOf } from "../store/files.ts";
import type { Project } from "../store/project.ts";
import { rewriteFlag, type Spare, sparesOf } from "./backup.ts";
import { deliberateErasure, HEALING_MS, Healer } from "./healing.ts";
import { takeIn } from "./import.ts";
import { inWords, reported, vanished } from "./restore.ts";

/** While a write of this process may still need healing. */
const CHECK_EVERY_MS = 250;
/** Otherwise, so that an entry by hand is in the spare within a second. */
const REST_MS = 900;
/** Healing, plus the second that a stored time is rounded down by. */
const HEALED_BY_MS = HEALING_MS + 1000;
const WRITE_BACK_MS = 1000;

/** Has a session tell its user of entries that have vanished. */
export function guardStore(session: Session): void {
  if (!session.parent)
    reportVanished(session.project, (notice) =>
      session.journal.post({ key: randomToken(), notice: `Khala: ${notice}` }),
    );
}

/** After a rewrite, tells of the entries that went with it: through one caller, and of each entry once. */
export function reportVanished(project: Project, tell: (notice: string) => void): void {
  const flag = rewriteFlag(project.place);
  quietly(() => {
    if (!statOf(flag)) return;
    const known = reported(project.place).read();
    const spares = sparesOf(project);
    const lost = spares.map((spare) => vanished(project, spare, spare.windowBytes).filter(({ id }) => !known.has(id)));
    if (spares.some((spare, index) => mayComeBack(project, spare, lost[index] ?? []))) return;
    // Of the sessions that get here at once, this succeeds for one.
    unlinkSync(flag);
    const [insights = [], stream = []] = lost;
    if (insights.length + stream.length === 0) return;
    const isPartial = stream.length > 0 && (spares[1].copy.stat()?.size ?? 0) > spares[1].windowBytes;
    const what = `${isPartial ? "at least " : ""}${inWords({ insights: insights.length, stream: stream.length })}`;
    tell(`${what} vanished from .khala/. \`khala restore\` brings them back, and \`khala purge\` forgets them.`);
    reported(project.place).add(lost.flat().map(({ id }) => id));
  });
}

/** Whether the file is in the middle of being written back, or an author's server is about to heal it. */
function mayComeBack(project: Project, { log, copy }: Spare<Entry>, lost: readonly Entry[]): boolean {
  const stat = log.stat();
  if (!stat || lost.length === 0) return false;
  if (stat.size === 0) return Date.now() - stat.mtimeMs < WRITE_BACK_MS;
  const served = new Set(
    rosterOf(project)
      .live()
      .flatMap(({ author, process }) => (process ? [author] : [])),
  );
  const oldest = lost.map(({ at }) => Date.parse(at ?? "")).find((at) => at > 0) ?? 0;
  // Stored times are rounded down, which could put an entry before the store's creation.
  const writtenAt = Math.max(oldest, statOf(dirname(copy.path))?.birthtimeMs ?? 0);
  return (
    Date.now() - oldest < HEALED_BY_MS &&
    lost.some(({ meta }) => served.has(meta.by as string)) &&
    writtenAt >= deliberateErasure(project, log.path)
  );
}

/** Runs in a long-lived process while it has live sessions. Returns a function that stops it. */
export function startSafekeeping(project: Project): () => Promise<void> {
  let timer: NodeJS.Timeout | undefined;
  let isAlert = false;
  const healers = sparesOf(project).map((spare) => new Healer(project, spare, () => isAlert || schedule(true)));

  function check(): void {
    for (const healer of healers) quietly(() => healer.check());
    takeIn(project, { now: true });
  }

  function schedule(alert: boolean): void {
    isAlert = alert;
    clearTimeout(timer);
    const next = (): void => {
      check();
      schedule(healers.some((healer) => healer.isWatching));
    };
    timer = setTimeout(next, alert ? CHECK_EVERY_MS : REST_MS).unref();
  }

  schedule(true);
  return async () => {
    for (const healer of healers) healer.stop();
    clearTimeout(timer);
    check();
    if (!healers.some((healer) => healer.isInDoubt)) return;
    await new Promise((resolve) => setTimeout(resolve, CHECK_EVERY_MS));
    check();
  };
}
