import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { hash } from "../format/hash.ts";
import { Journal } from "../sessions/journal.ts";
import { namesIn, replaceFile, stampOf, statOf } from "../store/files.ts";

const SUBAGENT = "agent-";

/** Stands among the passed keys for an id that was replaced or retracted, maybe before its entry arrived. */
export function withdrawnToken(id: string): string {
  return `-${id}`;
}

/** Each has a key for every insight, and a long session starts hundreds. One that goes on is briefed again. */
export function forgetSubagents(folder: string): void {
  for (const name of namesIn(folder)) if (name.startsWith(SUBAGENT)) rmSync(join(folder, name), { force: true });
}

/** What a session, or one of its subagents, has seen, by entry. */
export class Reader {
  readonly journal: Journal;
  // The keys that existed at its briefings are many, so they stay out of the journal that every hook replays.
  // They are stored as sorted numbers, which can be searched as they are read.
  readonly #baselinePath: string;
  #baseline = { stamp: "", numbers: new Float64Array() };

  constructor(folder: string, agent?: string) {
    const name = agent === undefined ? "main" : SUBAGENT + hash(agent);
    this.journal = new Journal(join(folder, `${name}.jsonl`));
    this.#baselinePath = join(folder, `${name}.seen`);
  }

  /** A test for keys and tokens that are not news, good until the next briefing. */
  passed(): (token: string) => boolean {
    const numbers = this.#numbers();
    return (token) => this.journal.passed.has(token) || includes(numbers, numberOf(token));
  }

  /** Earlier tokens stay: an entry that a checkout took away is no news when it comes back. */
  extendBaseline(tokens: readonly string[]): void {
    const before = this.#numbers();
    const added = tokens.map(numberOf).filter((number) => !includes(before, number));
    if (added.length === 0) return;
    const all = new Float64Array(before.length + added.length);
    all.set(before);
    all.set(added, before.length);
    replaceFile(this.#baselinePath, Buffer.from(all.sort().buffer));
  }

  #numbers(): Float64Array {
    const stamp = stampOf(statOf(this.#baselinePath));
    if (stamp !== this.#baseline.stamp) {
      // A copy, since a small Buffer lies anywhere in a shared pool.
      const { buffer, length } = new Uint8Array(stamp ? readFileSync(this.#baselinePath) : []);
      this.#baseline = { stamp, numbers: new Float64Array(buffer, 0, length >> 3) };
    }
    return this.#baseline.numbers;
  }
}

function numberOf(token: string): number {
  // Keys, and the ids that Khala makes, are numbers in base 36 as they stand.
  return Number.parseInt(/^-?[a-z\d]{1,11}$/.test(token) ? token : hash(token), 36);
}

function includes(sorted: Float64Array, wanted: number): boolean {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((sorted[middle] as number) < wanted) low = middle + 1;
    else high = middle;
  }
  return sorted[low] === wanted;
}
