import { join } from "node:path";
import type { Scratch } from "../../git/scratch.ts";
import { readJson } from "../../store/files.ts";
import type { Place } from "../../store/place.ts";
import { overlapFolder } from "../compare/findings.ts";

/**
 * The shares of one core that all processes together may spend, and how much work each budget lets through at once.
 * `requested` pays for the scans that follow edits and commands, and `routine` for those that find unreported changes.
 */
const BUDGETS = {
  requested: { share: 0.16, burstMs: 1000, mostRestMs: 10_000 },
  routine: { share: 0.04, burstMs: 600, mostRestMs: 30_000 },
};

export type Budget = keyof typeof BUDGETS;

interface Stored {
  readonly savedAt: number;
  /** When each checkout's latest whole scan began. */
  readonly scannedAt: Record<string, number>;
  /** When each budget will have paid for the work done so far. */
  readonly paidAt: Partial<Record<Budget, number>>;
}

/** When the checkouts were scanned, and how much more work is affordable. Shared by all processes. */
export class Pace {
  readonly #file: string;
  readonly #stored: Stored;

  constructor(place: Place) {
    this.#file = join(overlapFolder(place), "pace.json");
    const stored = readJson<Stored>(this.#file);
    // Times from before the clock stepped back would hold everything up.
    this.#stored = stored && stored.savedAt <= Date.now() ? stored : { savedAt: 0, scannedAt: {}, paidAt: {} };
  }

  /** 0 if never. */
  scannedAt(checkoutId: string): number {
    return this.#stored.scannedAt[checkoutId] ?? 0;
  }

  noteScan(checkoutId: string, startedAt: number): void {
    this.#stored.scannedAt[checkoutId] = startedAt;
  }

  /** The ms until the budget allows more work. */
  restFor(budget: Budget): number {
    const { share, burstMs } = BUDGETS[budget];
    return Math.max(0, (this.#stored.paidAt[budget] ?? 0) - burstMs / share - Date.now());
  }

  /** `ms` is time on the clock, which for a check's single thread is never less than its CPU time. */
  spend(budget: Budget, ms: number): void {
    const { share, burstMs, mostRestMs } = BUDGETS[budget];
    const paidAt = Math.max(this.#stored.paidAt[budget] ?? 0, Date.now() - ms) + ms / share;
    this.#stored.paidAt[budget] = Math.min(paidAt, Date.now() + burstMs / share + mostRestMs);
  }

  save(scratch: Scratch, checkoutIds: readonly string[]): void {
    const scannedAt = Object.fromEntries(checkoutIds.map((id) => [id, this.scannedAt(id)]));
    scratch.save(this.#file, { ...this.#stored, scannedAt, savedAt: Date.now() });
  }
}
