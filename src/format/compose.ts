import { KhalaError } from "../errors.ts";
import type { Entry, Format, InsightEntry, StreamEntry } from "./entries.ts";
import { foldLines, LINE_BREAK } from "./harmless.ts";
import { freshId } from "./identity.ts";
import { insightFormat } from "./insights.ts";
import { LIMITS, lengthOf } from "./limits.ts";
import { copyOf, InsightRecord, type Meta, StreamRecord } from "./records.ts";
import { redactJson } from "./secrets.ts";
import { checkName } from "./session-name.ts";
import { streamFormat } from "./stream.ts";
import { localTime } from "./time.ts";

export interface Composed<T extends Entry> {
  readonly entry: T;
  /** The kinds of secret that were taken out. */
  readonly redacted: string[];
}

const IDENTITY_KEYS = ["id", "sourceKey", "sourceExactKey"];

type Field = "message" | "title" | "body";

const ADVICE: Record<Field, string> = {
  message: "Shorten it, or share it as an insight.",
  title: "Shorten it, and move the detail to the body.",
  body: "Shorten it to 1 to 3 sentences, and name a file for the detail.",
};

/** Redacts before folding, while a private key's lines are still lines, and after it, for a name and value it joins. */
function cleanLine(text: string, found: Set<string>): string {
  const folded = foldLines(redactJson(text, found)).trim();
  return folded === text ? text : redactJson(folded, found);
}

/** Keeps the line breaks. A secret's name may end one line and its value start the next, so each pair is redacted too. */
function cleanLines(text: string, found: Set<string>): string {
  const lines = redactJson(text, found).trim().split(LINE_BREAK);
  let above = "";
  const cleaned = lines.map((line) => {
    const words = line.trim();
    if (words === "") return "";
    const pair = above && redactJson(`${above} ${words}`, found);
    const rest = pair.startsWith(`${above} `) ? pair.slice(above.length + 1) : words;
    above = rest;
    return line.trimEnd().replace(words, () => rest);
  });
  return cleaned.join("\n").replace(/\n{3,}/g, "\n\n");
}

function prepare(field: Field, given: string, found: Set<string>): string {
  if (!given.isWellFormed()) {
    throw new KhalaError("bad-input", `The ${field} holds half of a Unicode character. Remove it and try again.`);
  }
  const clean = field === "body" ? cleanLines : cleanLine;
  const text = given.length > LIMITS.recordBytes ? given : clean(given.replaceAll("\0", " "), found);
  if (text === "") throw new KhalaError("bad-input", `The ${field} is empty. Say what the other sessions should know.`);
  const length = lengthOf(text);
  if (length <= LIMITS[field]) return text;
  const cause = `The ${field} is ${length} characters long and the limit is ${LIMITS[field]}.`;
  throw new KhalaError("too-long", `${cause} ${ADVICE[field]}`);
}

/** The keys worth storing. Those that say which entry this is are not a caller's to set. */
function extraKeys(meta: Meta): Meta {
  const extra: Record<string, unknown> = {};
  for (const key of Object.keys(meta)) {
    const value = meta[key];
    const isEmpty = value == null || (Array.isArray(value) && value.length === 0);
    if (!isEmpty && !IDENTITY_KEYS.includes(key)) extra[key] = value;
  }
  return extra;
}

function checkSize<T extends Entry>(format: Format<T>, entry: T): T {
  // The text is short, so only its keys can make a record large, and no character is stored as more than six bytes.
  if (6 * JSON.stringify(entry.meta).length < LIMITS.recordBytes / 2) return entry;
  const size = Buffer.byteLength(format.serialize(entry));
  if (size <= LIMITS.recordBytes) return entry;
  const cause = `The record takes ${size} bytes and the limit is ${LIMITS.recordBytes}.`;
  throw new KhalaError("too-large", `${cause} Give fewer or shorter paths.`);
}

function stamp(at: string, meta: Meta, found: Set<string>): Meta {
  return { id: freshId(), at, ...redactJson(extraKeys(meta), found) };
}

export function composeInsight(
  draft: { session: string; title: string; body: string; meta?: Meta },
  now = new Date(),
): Composed<InsightEntry> {
  const found = new Set<string>();
  const at = localTime(now);
  const session = checkName(draft.session);
  const title = prepare("title", draft.title, found);
  const body = prepare("body", draft.body, found);
  const entry = new InsightRecord(at.slice(11, 16), session, title, body, stamp(at, draft.meta ?? {}, found));
  return { entry: checkSize(insightFormat, entry.knownClean()), redacted: [...found] };
}

export function composeMessage(
  draft: { session: string; message: string; meta?: Meta },
  now = new Date(),
): Composed<StreamEntry> {
  const found = new Set<string>();
  const at = localTime(now);
  const session = checkName(draft.session);
  const message = prepare("message", draft.message, found);
  const entry = new StreamRecord(at.slice(0, 16), session, message, stamp(at, draft.meta ?? {}, found));
  return { entry: checkSize(streamFormat, entry.knownClean()), redacted: [...found] };
}

/** The same entry, by key and id, with more meta keys. Secrets in it are redacted. */
export function withMeta<T extends Entry>(format: Format<T>, entry: T, extra: Meta): T {
  return format.redact(copyOf(entry, { ...entry.meta, ...extraKeys(extra) }));
}
