import type { Doc } from "./doc.ts";
import { ruleStrength } from "./lifespan.ts";

/** One place in so many is kept for a rule. */
const EVERY = 3;
const MOST_RULES = 12;
/** A rule about files also comes when a session touches them, so it can wait for the places that show only titles. */
const FIRST_PLACE_WITH_PATHS = 20;

interface Rule {
  readonly at: number;
  readonly strength: number;
  readonly hasPaths: boolean;
}

export interface StoredRules {
  readonly found: Rule[];
  readonly size: number;
}

/** The lasting rules among a growing list of docs. They hold for any task, so newer docs must not crowd them out. */
export class Rules<T extends Doc> {
  readonly #docs: readonly T[];
  readonly #found: Rule[];
  #indexed: number;

  constructor(docs: readonly T[], stored?: StoredRules) {
    this.#docs = docs;
    this.#found = stored?.found ?? [];
    this.#indexed = stored?.size ?? 0;
  }

  /** Reads docs until `Date.now()` passes the deadline. True when none is left. */
  build(deadline = Infinity): boolean {
    while (this.#indexed < this.#docs.length) {
      const doc = this.#docs[this.#indexed] as T;
      const strength = ruleStrength(doc);
      if (strength > 0) this.#found.push({ at: this.#indexed, strength, hasPaths: doc.paths.length > 0 });
      if (++this.#indexed % 256 === 0 && Date.now() >= deadline) return false;
    }
    return true;
  }

  toStored(): StoredRules {
    this.build();
    return { found: this.#found, size: this.#indexed };
  }

  /** The few that deserve a place: those without paths, then the plainest, the most relevant and the newest. */
  best(scores: Float32Array, keep: (doc: T) => boolean = () => true): T[] {
    this.build();
    return this.#found
      .toSorted(
        (a, b) =>
          Number(a.hasPaths) - Number(b.hasPaths) ||
          b.strength - a.strength ||
          (scores[b.at] as number) - (scores[a.at] as number) ||
          b.at - a.at,
      )
      .map(({ at }) => this.#docs[at] as T)
      .filter(keep)
      .slice(0, MOST_RULES);
  }
}

/** The ranked docs, with each rule moved up to a place of its own unless it is higher already. */
export function withRules<T extends Doc>(ranked: readonly T[], rules: readonly T[]): T[] {
  const merged = new Set<T>();
  for (const doc of ranked) {
    if (merged.size % EVERY === EVERY - 1) {
      const mayHavePaths = merged.size >= FIRST_PLACE_WITH_PATHS;
      const rule = rules.find((each) => !merged.has(each) && (mayHavePaths || each.paths.length === 0));
      if (rule) merged.add(rule);
    }
    merged.add(doc);
  }
  return [...merged];
}
