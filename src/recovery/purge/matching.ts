import type { InsightEntry, StreamEntry } from "../../format/entries.ts";
import { redact } from "../../format/secrets.ts";
import { SESSION_KEYS, TIME_KEYS } from "../../format/stream-record.ts";

// `purge --matching` looks at what a person would call an entry's text: its title, body or message, a claim's reason,
// and values under keys that a writer added. Keys, syntax, times, names and Khala's own bookkeeping are no text, and
// count only where the wanted text is part of a secret in them.

const BOOKKEEPING = new Set([
  ...TIME_KEYS,
  ...SESSION_KEYS,
  ...["id", "at", "by", "machine", "branch", "commit", "worktree", "paths"],
  ...["replaces", "retracts", "kind", "insight", "until", "run"],
  ...["edits", "editsKey", "sourceKey", "sourceExactKey"],
]);

const JSON_START = /^\s*(?:<!--\s*khala\b|[{[]\s*["{]|[{}[\],\s]*$|"[\w-]+"\s*:)/;
const JSON_KEY = /[{,]?\s{0,64}"([\w-]{1,64})"\s{0,64}:\s{0,64}/;
/** What follows a value: a key that breaks off, closing brackets, the end of a comment. */
const AFTER_VALUE = /(?:"\s{0,8},\s{0,8}"[\w-]{0,64}"?|["\]},\s]{0,64}(?:-->)?)\s{0,64}$/;
const BEFORE_VALUE = /^\s*(?:<!--\s*khala\b)?["[{\s]*/;
const HEADING_START = /^#+\s*\[[^\]]*\]?(?:\s*\S+\s+—)?/;

export function textsOf(entry: InsightEntry | StreamEntry): string[] {
  return "message" in entry ? [entry.message] : [entry.title, entry.body];
}

export function entryMatches(entry: InsightEntry | StreamEntry, wanted: string): boolean {
  const fields = Object.entries(entry.meta);
  const added = fields.filter(([key]) => !BOOKKEEPING.has(key)).flatMap(([, value]) => valuesIn(value));
  if ([...textsOf(entry), ...added].some((text) => holds(text, wanted))) return true;
  const rest = [entry.time, entry.session, ...fields.flatMap(([key, value]) => [key, ...valuesIn(value)])];
  return rest.some((text) => isInSecret(text, wanted));
}

/** For a line that is part of no entry, such as a torn record or a note between two insights. */
export function strayLineMatches(line: string, wanted: string): boolean {
  return strayTexts(line).some((text) => holds(text, wanted)) || isInSecret(line, wanted);
}

function strayTexts(line: string): string[] {
  if (/^\s*-{3,}\s*$/.test(line)) return [];
  if (!JSON_START.test(line)) return [line.replace(HEADING_START, "")];
  // What precedes the first key, then each key and its value in turn.
  const parts = line.split(JSON_KEY);
  return parts
    .filter((_, index) => index % 2 === 0 && !BOOKKEEPING.has(parts[index - 1] ?? ""))
    .map((value) => value.replace(BEFORE_VALUE, "").replace(AFTER_VALUE, ""))
    .flatMap((value) => [value, value.replace(/\\(?:u[\da-fA-F]{4}|["\\/nrt])/g, (code) => JSON.parse(`"${code}"`))]);
}

function valuesIn(value: unknown): string[] {
  if (typeof value === "string" || typeof value === "number") return [String(value)];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(valuesIn) : [];
}

function holds(text: string, wanted: string): boolean {
  return text.includes(wanted) || text.normalize("NFC").includes(wanted.normalize("NFC"));
}

function isInSecret(text: string, wanted: string): boolean {
  return text.includes(wanted) && !redact(text).text.includes(wanted);
}
