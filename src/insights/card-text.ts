import { authorOf } from "../format/author.ts";
import type { Entry, InsightEntry, StreamEntry } from "../format/entries.ts";
import { redactEntry } from "../format/records.ts";
import { ago, ahead } from "../text/age.ts";
import { clip } from "../text/budget.ts";
import { DAY_MS } from "../text/duration.ts";
import { inline, quote, quoted } from "../text/quote.ts";

/** A redacted insight, and how it stands to one reader's tree. */
export interface Card {
  readonly entry: InsightEntry;
  readonly paths: readonly string[];
  /** Written in another checkout, about work that is not yet in the reader's history. */
  readonly isElsewhere: boolean;
  /** Its branch was deleted, and the work went nowhere. */
  readonly isAbandoned: boolean;
  /** Set where git ran out of time before it could tell what became of that work. */
  readonly isUnchecked?: boolean;
  readonly goneFiles: readonly string[];
  /** Names that were in its files when it was written. */
  readonly goneNames: readonly string[];
  /** When it lapses by this machine's clock, in ms. Infinity if it does not. */
  readonly lapsesAt: number;
}

/** Word that insights which a reader was given no longer hold. */
export interface Correction {
  readonly ended: readonly { readonly id: string; readonly title: string | undefined }[];
  readonly by: Card;
  /** False for a retraction, and for a replacement that has itself been withdrawn. */
  readonly isCurrent: boolean;
}

const OLD_AFTER_MS = 30 * DAY_MS;
/** Room for the longest insight that Khala writes. Only one written by hand can be longer. */
const QUOTE_BYTES = 4500;
const LISTED_PATHS = 4;

function dateOf({ at, time }: Entry): string {
  return at ? ago(Date.parse(at)) : `at ${inline(time, 24) || "an unknown time"} (undated)`;
}

export function cardText(card: Card): string {
  const { title, body } = card.entry;
  const text = clip(quote(body ? `${title}\n${body}` : title), QUOTE_BYTES, "… (`khala insights` has the rest)");
  // The text may name a file by the end of a path that is stored whole.
  const paths = card.paths.filter(
    (path) => !card.paths.some((other) => other.endsWith(`/${path}`) && !card.entry.paths.includes(path)),
  );
  const files = paths.length > 0 ? [`about ${listOf(paths)}`] : [];
  return `${[byline(card), ...files, ...cautions(card)].join("; ")}\n${text}`;
}

/** One long path for each gone file would take the room of several other titles, so it names only the first. */
export function titleText(card: Card): string {
  return `${[byline(card), ...cautions(card, 1)].join("; ")}: ${quoted(card.entry.title, 100)}`;
}

export function correctionText({ ended, by, isCurrent }: Correction): string {
  const named = ended.slice(0, 10).map(({ id, title }) => `[${id}]${title ? ` ${quoted(title, 100)}` : ""}`);
  const verdict = `Correction: ${clip(named.join(", "), 1500)} no longer ${ended.length === 1 ? "holds" : "hold"}.`;
  if (isCurrent) return `${verdict} Replaced by:\n${cardText(by)}`;
  const who = `${inline(authorOf(by.entry), 80)}, ${dateOf(by.entry)}`;
  if (by.entry.retracts.length > 0)
    return `${verdict} Withdrawn by ${who}:\n${clip(quote(by.entry.body), QUOTE_BYTES)}`;
  return `${verdict} It was replaced by [${by.entry.id}] (${who}), which no longer holds either.`;
}

/** Redacts it, so that of many lines only those that are shown are searched for secrets. */
export function messageText(line: StreamEntry): string {
  const entry = redactEntry(line);
  return `${inline(authorOf(entry), 80)}, ${dateOf(entry)}: ${quoted(entry.message)}`;
}

function byline({ entry }: Card): string {
  const subagent = entry.meta.agent === undefined ? "" : " (a subagent)";
  return `[${entry.id}] ${inline(authorOf(entry), 80)}${subagent}, ${dateOf(entry)}`;
}

/** What a reader should know before acting on it. Briefings and listings show the same. */
export function cautions(card: Card, listed = LISTED_PATHS): string[] {
  const { entry, isElsewhere, isAbandoned, lapsesAt } = card;
  return [
    isElsewhere && !isAbandoned && originText(card),
    ...doubts(card, listed),
    lapsesAt < Infinity
      ? lapsesAt > Date.now() && `lapses ${ahead(lapsesAt)}`
      : Date.now() - Date.parse(entry.at ?? "") > OLD_AFTER_MS && "old, check it",
  ].filter((caution) => caution !== false);
}

export function isDoubtful({ isAbandoned, goneFiles, goneNames }: Card): boolean {
  return isAbandoned || goneFiles.length > 0 || goneNames.length > 0;
}

/** The evidence that it may no longer hold. */
export function doubts(card: Card, listed = LISTED_PATHS): string[] {
  const { isAbandoned, goneFiles, goneNames } = card;
  return [
    isAbandoned && originText(card),
    goneFiles.length > 0 && `file gone: ${listOf(goneFiles, listed)}`,
    goneNames.length > 0 && `name gone from its file: ${listOf(goneNames)}`,
  ].filter((doubt) => doubt !== false);
}

function originText({ entry, isAbandoned }: Card): string {
  const branch = entry.branch && `${isAbandoned ? "abandoned " : ""}branch ${inline(entry.branch, 60)}`;
  return `from ${branch || "another checkout"}, may not be in your tree`;
}

function listOf(paths: readonly string[], most = LISTED_PATHS): string {
  const listed = paths.slice(0, most).map((path) => clip(inline(path), 120));
  return listed.join(", ") + (paths.length > most ? ` and ${paths.length - most} more` : "");
}
