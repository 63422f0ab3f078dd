import { setTimeout as sleep } from "node:timers/promises";
import { KhalaError } from "../errors.ts";
import { startSafekeeping } from "../recovery/feature.ts";
import { importHandWritten } from "../recovery/import.ts";
import type { Project } from "../store/project.ts";
import { leadOrStandBy } from "./election.ts";
import { type Report, readReport } from "./report.ts";
import { loadSettings } from "./settings.ts";

const POLL_MS = 25;
/** Longer than it takes for a frozen leader's lock to run out. */
const STALL_MS = 30_000;

/** Leads the sync or stands by, and passes on the reports of whichever process leads, until `isDone` or sync is off. */
export async function syncInForeground(
  project: Project,
  everyMs: () => number,
  isDone: (report: Report | undefined) => boolean,
): Promise<boolean> {
  const start = Date.now();
  const stop = new AbortController();
  // What a server does besides: it imports worktrees' entries, and heals what a writer by hand overwrites.
  importHandWritten(project);
  const stopSafekeeping = startSafekeeping(project);
  const running = leadOrStandBy(project, stop.signal);
  // The error is thrown below, where `running` is awaited.
  running.catch(() => stop.abort());
  try {
    for (; !stop.signal.aborted; await sleep(everyMs())) {
      const settings = loadSettings(project.place);
      if (!settings) return false;
      const report = readReport(project.place, settings);
      const lastError = report?.lastError && report.lastError.at > start ? report.lastError : null;
      if (isDone(report && report.at > start ? { ...report, lastError } : undefined)) break;
    }
    return true;
  } finally {
    await stopSafekeeping();
    stop.abort();
    await running;
  }
}

export function isStuck({ connected, isFull }: Report): boolean {
  return !connected || isFull;
}

export function isUpToDate({ connected, behind, backlog }: Report): boolean {
  return connected && behind + backlog === 0;
}

/** Resolves once this clone and the server hold the same. False if sync is off. */
export async function syncOnce(project: Project, onProgress?: (report: Report) => void): Promise<boolean> {
  if (!loadSettings(project.place)) return false;
  let progress = { done: 0, at: Date.now() };
  return syncInForeground(
    project,
    () => POLL_MS,
    (report) => {
      if (report?.lastError && isStuck(report)) throw new KhalaError("sync-failed", report.lastError.message);
      if (report && report.done !== progress.done) progress = { done: report.done, at: Date.now() };
      if (Date.now() - progress.at > STALL_MS) {
        throw new KhalaError("sync-failed", `Sync has not moved for ${STALL_MS / 1000} s. See \`khala sync status\`.`);
      }
      if (report) onProgress?.(report);
      return report !== undefined && isUpToDate(report);
    },
  );
}
