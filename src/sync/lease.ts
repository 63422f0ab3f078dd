import { rmSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { readJson, statOf } from "../store/files.ts";
import { isRunning, markProcess, type ProcessMark } from "../store/process.ts";
import { takeTurn, turnsIn } from "../store/turns.ts";

/** A holder that is frozen, or whose process cannot be seen from here, loses the lease after this long. */
const EXPIRY_MS = 10_000;

/**
 * The right to carry a clone's sync. Each holder creates the next numbered file, so of all who find the last holder
 * dead only one succeeds, and a holder that wakes up late can see that it was replaced.
 */
export class Lease {
  readonly #folder: string;
  readonly #term: number;

  private constructor(folder: string, term: number) {
    this.#folder = folder;
    this.#term = term;
  }

  static take(folder: string): Lease | undefined {
    const earlier = termsIn(folder);
    const last = Math.max(0, ...earlier);
    if (isLive(fileOf(folder, last))) return undefined;
    if (!takeTurn(fileOf(folder, last + 1), JSON.stringify(markProcess(process.pid)))) return undefined;
    for (const term of earlier) rmSync(fileOf(folder, term), { force: true });
    const lease = new Lease(folder, last + 1);
    return lease.held ? lease : undefined;
  }

  /** The id of the process that holds it. */
  static holder(folder: string): number | undefined {
    const file = fileOf(folder, Math.max(0, ...termsIn(folder)));
    return isLive(file) ? readJson<ProcessMark>(file)?.pid : undefined;
  }

  get held(): boolean {
    return Math.max(...termsIn(this.#folder)) === this.#term;
  }

  /** False once it is lost. */
  renew(): boolean {
    return this.#stamp(new Date());
  }

  /** The file stays, so that its number is never used again. */
  release(): void {
    this.#stamp(new Date(0));
  }

  #stamp(time: Date): boolean {
    if (!this.held) return false;
    utimesSync(fileOf(this.#folder, this.#term), time, time);
    return true;
  }
}

function fileOf(folder: string, term: number): string {
  return join(folder, `lease-${term}`);
}

function termsIn(folder: string): number[] {
  return turnsIn(folder, "lease-");
}

function isLive(file: string): boolean {
  if (Math.abs(Date.now() - (statOf(file)?.mtimeMs ?? 0)) > EXPIRY_MS) return false;
  const holder = readJson<ProcessMark>(file);
  return !holder || isRunning(holder) !== false;
}
