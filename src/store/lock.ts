import { mkdirSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { readJson, statOf } from "./files.ts";
import { isRunning, markProcess, type ProcessMark } from "./process.ts";
import { takeTurn } from "./turns.ts";

/** How long a holder is believed whose process cannot be seen from here. */
const UNSEEN_HOLDER_MS = 30_000;
/** The time that a holder has to write its mark into the file. */
const UNSIGNED_MS = 2000;
/** Past this, a running process with the holder's id is another one. */
const LONGEST_CHORE_MS = 60 * 60_000;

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
    const isHeld = holder ? (isRunning(holder) ?? age < UNSEEN_HOLDER_MS) : age < UNSIGNED_MS;
    if (isHeld && age < LONGEST_CHORE_MS) return undefined;
    // A holder that has just finished may already have a successor.
    if (statOf(path)?.ctimeMs === stat.ctimeMs) release();
  }
  mkdirSync(dirname(path), { recursive: true });
  return takeTurn(path, JSON.stringify(markProcess(process.pid))) ? release : undefined;
}
