import type { InsightEntry } from "../format/entries.ts";
import { insightFormat } from "../format/insights.ts";
import { branchOf } from "../git/head.ts";
import { worktreeOf } from "../git/locate.ts";
import type { Place } from "../store/place.ts";
import { type Card, isDoubtful } from "./card-text.ts";
import { InsightDoc } from "./catalog.ts";
import { CheckoutFiles } from "./doubts/files.ts";
import { locateFiles } from "./doubts/gone-files.ts";
import { goneNames } from "./doubts/names.ts";
import { type LandingState, Landings } from "./landings.ts";
import { lapseTimes } from "./lapse.ts";

/** Anyone can write the files, so every insight passes through here on its way out. */
export function redacted(doc: InsightDoc): InsightDoc {
  const entry = insightFormat.redact(doc.entry);
  return entry === doc.entry ? doc : new InsightDoc(entry);
}

/** Makes cards for one answer to a reader in one checkout. */
export interface Cards {
  (doc: InsightDoc): Card;
  /** Many at once, which takes no more runs of git than one. */
  all(docs: readonly InsightDoc[]): Card[];
  /** Whether each may no longer hold. It spares the search for secrets, and readies them as `all` does. */
  doubtful(docs: readonly InsightDoc[]): boolean[];
  /** For any number: they are made a batch at a time, and not held. */
  each(docs: readonly InsightDoc[]): Generator<Card>;
}

/** Git's share of an answer to a hook. Work that is not asked about in time counts as not landed, the safe side. */
const GIT_MS = 200;
/** For a command that a person waits for. What git has said is stored, so this is seldom spent twice. */
export const LISTING_GIT_MS = 1000;

const BATCH = 300;

export function cardsFor(place: Place, gitMs = GIT_MS): Cards {
  const made = new Map<InsightDoc, Card>();
  let files = new CheckoutFiles(place);
  const lapseTime = lapseTimes(place);
  let branch: string | null | undefined;
  let landings: Landings | undefined;

  function landingOf(entry: InsightEntry): LandingState {
    const { machine, commit, worktree } = entry.meta;
    if (!machine && !entry.branch && !commit) return "landed";
    if (branch === undefined) branch = branchOf(place);
    if (!machine && entry.branch === branch && (branch !== null || worktree === worktreeOf(place))) return "landed";
    landings ??= new Landings(place, gitMs);
    return landings.of(entry);
  }

  /** A card may be shown only if its doc was redacted. */
  function make(docs: readonly InsightDoc[]): Card[] {
    const insights = docs.map(({ entry, paths }) => ({ entry, paths, landing: landingOf(entry) }));
    landings?.save();
    // Work from elsewhere may name files that have simply not arrived yet.
    const here = insights.map(({ entry, paths, landing }) => ({ entry, paths: landing === "landed" ? paths : [] }));
    const located = locateFiles(place, files, here);
    // A name may have been in the file that is gone, which is said already.
    const subjects = located.map(({ entry, present, gone }) => ({ entry, present: gone.length > 0 ? [] : present }));
    const names = goneNames(place, files, subjects);
    return insights.map(({ entry, paths, landing }, index) => ({
      entry,
      paths,
      isElsewhere: landing !== "landed",
      isAbandoned: landing === "abandoned",
      isUnchecked: landing === "unchecked",
      goneFiles: located[index]?.gone ?? [],
      goneNames: names[index] ?? [],
      lapsesAt: lapseTime(entry),
    }));
  }

  function* each(docs: readonly InsightDoc[]): Generator<Card> {
    for (let at = 0; at < docs.length; at += BATCH) {
      files = new CheckoutFiles(place);
      yield* make(docs.slice(at, at + BATCH).map(redacted));
    }
  }

  function madeOnce(docs: readonly InsightDoc[]): Card[] {
    const fresh = docs.filter((doc) => !made.has(doc));
    for (const [index, card] of (fresh.length > 0 ? make(fresh) : []).entries())
      made.set(fresh[index] as InsightDoc, card);
    return docs.map((doc) => made.get(doc) as Card);
  }

  const all = (docs: readonly InsightDoc[]): Card[] => madeOnce(docs.map(redacted));
  const doubtful = (docs: readonly InsightDoc[]): boolean[] => madeOnce(docs).map(isDoubtful);
  return Object.assign((doc: InsightDoc) => all([doc])[0] as Card, { all, doubtful, each });
}

/**
 * The first `limit` of ranked insights, once each doubtful one has moved down by `places`. It stays in reach, since
 * it may be all that is known. Give `places` more than the limit, to take the room that those leave.
 */
export function doubtfulLower(docs: readonly InsightDoc[], cards: Cards, limit: number, places: number): InsightDoc[] {
  const first = docs.slice(0, limit);
  if (!cards.doubtful(first).includes(true)) return first;
  const ranks = cards.doubtful(docs).map((isLower, index) => (isLower ? index + places + 0.5 : index));
  const ranked = docs.map((doc, index) => ({ doc, rank: ranks[index] ?? index })).sort((a, b) => a.rank - b.rank);
  return ranked.slice(0, limit).map(({ doc }) => doc);
}
