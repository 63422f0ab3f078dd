import type { InsightEntry } from "../../format/entries.ts";
import { hasWord } from "../../format/words.ts";
import { startOf } from "../../git/has-landed.ts";
import { oldWords } from "../../git/known-files.ts";
import type { Place } from "../../store/place.ts";
import type { CheckoutFiles } from "./files.ts";
import { isSaidToGo, SPEAKS_OF_REMOVAL } from "./removals.ts";

// A name counts as gone only if it is known to have been in the insight's files. Its writer stores those that were, as
// `names`. For an insight without that key, the commit at which it was written stands in.

const MOST_NAMES = 20;
/** In code quotes, called, or spelled as no ordinary word is: camelCase, PascalCase, snake_case. */
const NAME =
  /`(?:[\w$]+\.)*([A-Za-z_$][\w$]{2,60})(?:\([^`]*\))?`|(?<![\w$/-])([A-Za-z_$][\w$]{2,60}(?=\((?!s\)))|[A-Za-z_$][A-Za-z\d]{0,30}(?:[a-z\d][A-Z]|_[A-Za-z\d])[\w$]{0,60})(?![\w$/])/g;

/** The wanted names from code that an insight mentions, apart from its files' and those that it says are going. */
function namesIn({ title, body }: InsightEntry, paths: readonly string[], isWanted = (_: string) => true): string[] {
  const text = `${title}\n${body}`;
  const names = new Set(Array.from(text.matchAll(NAME), ([, quoted, bare]) => quoted ?? bare ?? ""));
  const isFile = (name: string): boolean =>
    paths.some((path) => (hasWord(path, name) && text.includes(`${name}.`)) || path.endsWith(`.${name}`));
  return [...names].slice(0, MOST_NAMES).filter((name) => isWanted(name) && !isFile(name) && !isSaidToGo(text, name));
}

/** Undefined where its writer did not look. */
export function storedNames({ meta }: InsightEntry): string[] | undefined {
  return typeof meta.names === "string" ? meta.names.split(" ").filter((name) => /^[\w$]+$/.test(name)) : undefined;
}

/** The value of `names` for a new, redacted insight. Empty if its files have none of the names that it mentions. */
export function namesToStore(entry: InsightEntry, files: CheckoutFiles): string | undefined {
  const names = entry.paths.length > 0 ? namesIn(entry, entry.paths) : [];
  const texts = names.length > 0 ? entry.paths.flatMap((path) => files.text(path) ?? []) : [];
  if (texts.length === 0) return undefined;
  return names.filter((name) => texts.some((text) => hasWord(text, name))).join(" ");
}

/** An insight, and those of its files that are in the checkout. */
export interface Subject {
  readonly entry: InsightEntry;
  readonly present: readonly string[];
}

/** For each insight, the names that were in its files and now are in none. Starts git twice at most. */
export function goneNames(place: Place, files: CheckoutFiles, subjects: readonly Subject[]): string[][] {
  const questions = subjects.map((subject) => ({ ...subject, ...absentNames(files, subject) }));
  const wasIn = oldWords(
    place,
    questions.flatMap(({ versions }) => versions),
  );
  return questions.map(({ entry, absent, versions }) =>
    absent.filter((name) => storedNames(entry)?.includes(name) || versions.some((version) => wasIn(version, name))),
  );
}

/** With the `COMMIT:PATH` of each file that only its old version can speak for. */
function absentNames(files: CheckoutFiles, { entry, present }: Subject): { absent: string[]; versions: string[] } {
  const { commit } = startOf({ branch: null, commit: `${entry.meta.commit}`, at: null });
  const stored = storedNames(entry);
  const plain = commit || stored ? present.filter((path) => !files.isFolder(path)) : [];
  // A file that cannot be read may have any name.
  const isAbsent = (name: string): boolean => !plain.some((path) => hasWord(files.text(path) ?? name, name));
  const absent = plain.length > 0 ? namesIn(entry, plain, isAbsent) : [];
  // The commit is from before the writer's own edits, so it still has a name that they had just taken out.
  const isAsked = commit && absent.length > 0 && !SPEAKS_OF_REMOVAL.test(`${entry.title}\n${entry.body}`);
  const unrecorded = isAsked ? plain.filter((path) => !stored || !entry.paths.includes(path)) : [];
  return { absent, versions: unrecorded.map((path) => `${commit}:${path}`) };
}
