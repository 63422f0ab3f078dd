import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { hasCode } from "../errors.ts";
import { readJson, statOf } from "./files.ts";
import { isRunning, markProcess, type ProcessMark } from "./process.ts";

/** How long a holder is believed whose process cannot be seen from here. */
const UNSEEN_HOLDER_MS = 30_000;
/** The time that a holder has to write its mark into the file. */
const UNSIGNED_MS = 2000;

/**
 * Keeps two processes from doing the same chore at once. Appends never take it, and nobody waits for it.
 * Returns the function that releases it, or nothing if a live process has it.
 */
export function tryLock(path: string): (() => void) | undefined {
  const release = (): void => rmSync(path, { force: true });
  const stat = statOf(path);
  if (stat) {
    const holder = readJson<ProcessMark>(path);
    const age = Math.abs(Date.now() - stat.mtimeMs);
    if (holder ? (isRunning(holder) ?? age < UNSEEN_HOLDER_MS) : age < UNSIGNED_MS) return undefined;
    // A holder that has just finished may already have a successor.
    if (statOf(path)?.ctimeMs === stat.ctimeMs) release();
  }
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, JSON.stringify(markProcess(process.pid)), { flag: "wx" });
    return release;
  } catch (error) {
    if (hasCode(error, "EEXIST")) return undefined;
    throw error;
  }
}
