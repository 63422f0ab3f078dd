import { readFileSync } from "node:fs";
import { join } from "node:path";
import { hash } from "../format/hash.ts";
import { replaceFile, stampOf, statOf } from "./files.ts";
import { Journal } from "./journal.ts";

/** Past this many look-ups, building a set costs less than searching the bytes again. */
const SEARCHES_BEFORE_SET = 16;

/** Stands among the passed keys for an id that was replaced or retracted, maybe before its entry arrived. */
export function withdrawnToken(id: string): string {
  return `-${id}`;
}

/** What a session, or one of its subagents, has seen, by entry. */
export class Reader {
  readonly journal: Journal;
  // The keys that existed at the last briefing are many, so they stay out of the journal that every hook replays.
  readonly #baselinePath: string;
  #baseline: { stamp: string; bytes: Buffer; searches: number; set?: Set<string> } | undefined;

  constructor(folder: string, agent?: string) {
    const name = agent === undefined ? "main" : `agent-${hash(agent)}`;
    this.journal = new Journal(join(folder, `${name}.jsonl`));
    this.#baselinePath = join(folder, `${name}.seen`);
  }

  /** A test for keys and tokens that are not news, good until the next briefing. */
  passed(): (token: string) => boolean {
    const stamp = stampOf(statOf(this.#baselinePath));
    if (this.#baseline?.stamp !== stamp) {
      this.#baseline = { stamp, bytes: stamp ? readFileSync(this.#baselinePath) : Buffer.alloc(0), searches: 0 };
    }
    const baseline = this.#baseline;
    return (token) => {
      if (this.journal.passed.has(token)) return true;
      if (++baseline.searches > SEARCHES_BEFORE_SET) baseline.set ??= new Set(baseline.bytes.toString().split("\n"));
      return baseline.set?.has(token) ?? baseline.bytes.includes(`${token}\n`);
    };
  }

  /** Earlier tokens stay: an entry that a checkout took away is no news when it comes back. */
  extendBaseline(tokens: readonly string[]): void {
    const isPassed = this.passed();
    const before = this.#baseline?.bytes ?? Buffer.alloc(0);
    const added = before.length > 0 ? tokens.filter((token) => !isPassed(token)) : tokens;
    if (added.length > 0)
      replaceFile(this.#baselinePath, Buffer.concat([before, Buffer.from(`${added.join("\n")}\n`)]));
  }
}
