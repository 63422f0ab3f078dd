import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { KhalaError } from "../errors.ts";
import { type Composed, composeInsight, withMeta } from "../format/compose.ts";
import type { InsightEntry } from "../format/entries.ts";
import { oneLine } from "../format/harmless.ts";
import { LIMITS, shorten } from "../format/limits.ts";
import { keepBranchLog } from "../git/branch-logs.ts";
import { checkedOut } from "../git/head.ts";
import { worktreeOf } from "../git/locate.ts";
import { append } from "../store/append.ts";
import { tryOrLog } from "../store/error-log.ts";
import { type Author, messageBy, type Written } from "../store/messages.ts";
import { pathBelow } from "../store/paths.ts";
import type { Place } from "../store/place.ts";
import type { Project } from "../store/project.ts";
import { InsightDoc, idsEndedBy } from "./catalog.ts";
import { CheckoutFiles } from "./doubts/files.ts";
import { namesToStore } from "./doubts/names.ts";
import { lapsedNow, untilAfter, untilOf } from "./lapse.ts";
import { type Found, findInsight, recentInsights } from "./lookup.ts";
import { pathsIn } from "./relevance/paths.ts";

export interface Draft {
  readonly title: string;
  readonly body: string;
  /** From the top of the checkout. Left out, they are those of the insights that it replaces. */
  readonly paths?: readonly string[] | undefined;
  readonly replaces?: readonly string[] | undefined;
  /** How long it holds, such as "2h". */
  readonly for?: string | undefined;
}

/** The same words with an end this close to the first try's are a retry, not an extension. */
const RETRY_MS = 60_000;

/** `edited` are the author's latest edits, which it is tied to when neither it nor what it replaces has a path. */
export function writeInsight(
  project: Project,
  author: Author,
  draft: Draft,
  edited: readonly string[] = [],
): Written<InsightEntry> {
  const named = pathsIn(shorten(`${draft.title}\n${draft.body}`, LIMITS.recordBytes));
  // Storing the named files that exist lets a reader tell a file that is gone from one that was never there.
  const { place } = author;
  const inside = named.flatMap((path) => pathBelow(place.checkout, resolve(place.checkout, path)) ?? []);
  const existing = inside.filter((path) => existsSync(resolve(place.checkout, path)));
  const given = draft.paths ?? [];
  const { title, body, replaces = [] } = draft;
  const until = draft.for === undefined ? undefined : untilAfter(draft.for);
  const clearsPaths = draft.paths !== undefined && replaces.length > 0;
  if (given.length + named.length > 0 || clearsPaths) {
    return storeInsight(project, author, title, body, {
      paths: [...new Set([...given, ...existing])],
      replaces,
      until,
    });
  }
  const inherited = replaces.flatMap((id) => new InsightDoc(mustFind(project, id).entry).paths);
  return storeInsight(project, author, title, body, {
    paths: inherited.length > 0 ? [...new Set(inherited)] : edited,
    replaces,
    until,
  });
}

type Links = Pick<Draft, "paths" | "replaces"> & {
  readonly retracts?: readonly string[];
  readonly until?: string | undefined;
};

/** Composes insights by this author, on what is checked out now. */
export function composerFor(author: Author): (title: string, body: string, links: Links) => Composed<InsightEntry> {
  const { name: session, place, by, agent } = author;
  const { branch, commit } = checkedOut(place);
  const origin = { branch, commit: commit?.slice(0, 12), worktree: branch ? undefined : worktreeOf(place) };
  return (title, body, links) => composeInsight({ session, title, body, meta: { ...origin, ...links, by, agent } });
}

/** Writes an insight or a retraction, unless it repeats one. */
export function storeInsight(
  project: Project,
  author: Author,
  title: string,
  body: string,
  links: Links,
): Written<InsightEntry> {
  const composer = composerFor(author);
  const compose = (final: Links): Composed<InsightEntry> => composer(title, body, { ...final, until: links.until });
  let composed = compose(links);
  const ended = idsEndedBy(composed.entry);
  const twin = currentTwin(project, composed.entry);
  const holds = (all: readonly string[], some: readonly string[]): boolean => some.every((each) => all.includes(each));
  // A replacement states its paths in full, so fewer than before is a change too.
  const isReplacement = composed.entry.replaces.length > 0;
  const { paths } = composed.entry;
  const hasSamePaths = twin && holds(twin.paths, paths) && (!isReplacement || holds(paths, twin.paths));
  if (twin && hasSamePaths && endsAlike(twin, composed.entry) && holds(idsEndedBy(twin), ended)) {
    announceIfMissed(project, author, [twin]);
    return { ...composed, entry: twin, isRepeat: true };
  }
  for (const id of [...(links.replaces ?? []), ...(links.retracts ?? [])]) checkCanEnd(mustFind(project, id));
  // The same words again, now with a path, another end or an id to replace, take the place of the first try.
  if (twin && !links.retracts) {
    const kept = ended.includes(twin.id) ? [] : twin.paths;
    composed = compose({ paths: [...new Set([...kept, ...paths])], replaces: [...new Set([...ended, twin.id])] });
  }
  const entry = withNames(project, author.place, composed.entry);
  publish(project, author, [entry]);
  return { ...composed, entry };
}

/** Takes entries of one composer. */
export function publish(project: Project, author: Author, entries: readonly InsightEntry[]): void {
  append(project, project.insights, entries);
  announce(project, author, entries);
  const branch = entries[0]?.branch;
  if (branch) keepBranchLog(author.place, branch);
}

/** They are taken from the redacted text, so that a secret which is also in a file is not stored as a name. */
function withNames({ insights }: Project, place: Place, entry: InsightEntry): InsightEntry {
  const names = tryOrLog(place, "read an insight's files", () => namesToStore(entry, new CheckoutFiles(place)));
  return names === undefined ? entry : withMeta(insights.format, entry, { names });
}

function endsAlike(first: InsightEntry, second: InsightEntry): boolean {
  const [a, b] = [untilOf(first), untilOf(second)];
  return a === b || Math.abs(Date.parse(a ?? "") - Date.parse(b ?? "")) < RETRY_MS;
}

function announce(project: Project, author: Author, entries: readonly InsightEntry[]): void {
  const lines = entries.map(({ id, title, retracts }) => {
    const message = retracts.length > 0 ? title : `Insight: ${title}`;
    return messageBy(author, message, { kind: "insight", insight: id }).entry;
  });
  append(project, project.stream, lines);
}

/** For a second try: the first may have been cut off between the two files. */
export function announceIfMissed(project: Project, author: Author, entries: readonly InsightEntry[]): void {
  if (entries.length === 0) return;
  const ids = new RegExp(entries.map(({ id }) => `"${id}"`).join("|"), "g");
  const announced = new Set(project.stream.matching(ids, 1 << 20).map(({ meta }) => meta.insight));
  const missed = entries.filter(({ id }) => !announced.has(id));
  if (missed.length > 0) announce(project, author, missed);
}

/** A recent insight that still holds, by the same author and in the same words. */
function currentTwin(project: Project, entry: InsightEntry): InsightEntry | undefined {
  const recent = recentInsights(project, entry.title);
  const copy = recent.findLast(
    (other) =>
      `${other.retracts}` === `${entry.retracts}` &&
      other.title === entry.title &&
      other.body === entry.body &&
      other.session === entry.session &&
      other.meta.machine === undefined,
  );
  if (!copy || lapsedNow(project.place)(copy)) return undefined;
  return !recent.some((other) => idsEndedBy(other).includes(copy.id)) ? copy : undefined;
}

export function mustFind(project: Project, id: string): Found {
  const found = findInsight(project, id);
  if (found) return found;
  throw new KhalaError(
    "not-found",
    `No insight has the id "${oneLine(shorten(id, 40))}". Search for it to see its id.`,
  );
}

export function checkCanEnd({ entry, endedBy }: Found): void {
  const { id } = entry;
  if (entry.retracts.length > 0) {
    throw new KhalaError("bad-input", `${id} is itself a retraction. Share a new insight instead.`);
  }
  if (!endedBy) return;
  const fate = endedBy.retracts.includes(id)
    ? "retracted. Share a new insight instead"
    : `replaced by ${endedBy.id}. Correct that one instead`;
  throw new KhalaError("bad-input", `The insight ${id} was already ${fate}.`);
}
