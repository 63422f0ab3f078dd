import { join } from "node:path";
import type { Scratch } from "../../git/scratch.ts";
import { readJson } from "../../store/files.ts";
import type { Place } from "../../store/place.ts";
import { overlapFolder } from "../compare/findings.ts";

/** A share of one core for all processes together, how much work it lets through at once, and its longest rest. */
const LIMITS = {
  requested: { share: 0.13, burstMs: 1000, mostRestMs: 10_000 },
  requestedAlone: { share: 0.06, burstMs: 300, mostRestMs: 10_000 },
  routine: { share: 0.03, burstMs: 300, mostRestMs: 45_000 },
  routineAlone: { share: 0.01, burstMs: 300, mostRestMs: 30_000 },
};

type Limit = keyof typeof LIMITS;

/**
 * `requested` is for the scans that follow commands, and `routine` for those that find unreported changes. Each runs
 * while all checks together stay within its limit. So that edits cannot crowd it out, it also has a smaller one alone.
 */
export type Budget = "requested" | "routine";

interface Stored {
  readonly savedAt: number;
  /** When each checkout's latest whole scan began. */
  readonly scannedAt: Record<string, number>;
  /** When each limit will have paid for the work done so far. */
  readonly paidAt: Partial<Record<Limit, number>>;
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
    return Math.min(this.#restWithin(budget), this.#restWithin(`${budget}Alone`));
  }

  /** `ms` is time on the clock, which for a check's single thread is never less than its CPU time. */
  spend(ms: number, budget?: Budget): void {
    const limits: Limit[] = ["requested", "routine"];
    if (budget) limits.push(`${budget}Alone`);
    for (const limit of limits) {
      const { share, burstMs, mostRestMs } = LIMITS[limit];
      const paidAt = Math.max(this.#stored.paidAt[limit] ?? 0, Date.now() - ms) + ms / share;
      this.#stored.paidAt[limit] = Math.min(paidAt, Date.now() + burstMs / share + mostRestMs);
    }
  }

  #restWithin(limit: Limit): number {
    const { share, burstMs } = LIMITS[limit];
    return Math.max(0, (this.#stored.paidAt[limit] ?? 0) - burstMs / share - Date.now());
  }

  save(scratch: Scratch, checkoutIds: readonly string[]): void {
    const scannedAt = Object.fromEntries(checkoutIds.map((id) => [id, this.scannedAt(id)]));
    scratch.save(this.#file, { ...this.#stored, scannedAt, savedAt: Date.now() });
  }
}
