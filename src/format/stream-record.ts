import { NO_META, parseObject, StreamRecord } from "./records.ts";

export const TIME_KEYS = ["t", "ts", "time", "timestamp", "datetime", "date"];
export const SESSION_KEYS = ["s", "session", "session_name", "sessionName", "session_id", "sessionId", "agent"];
/** Too common in quoted JSON to mark the start of a record. */
const OTHER_SESSION_KEYS = ["name", "author", "from", "source"];
const MESSAGE_KEYS = ["m", "msg", "message", "text", "content"];

export const MESSAGE_START = new RegExp(`[{,]\\s*"(${MESSAGE_KEYS.join("|")})"\\s*:\\s*"`);
/** A quote that may end the message: another key or the closing brace follows. */
const MESSAGE_END = /"(?=\s{0,64}(?:,\s{0,64}"[\w-]{1,64}"\s{0,64}:|,?\s{0,64}\}\s{0,64}$))/g;
const MAX_TRIES = 8;
/** A leading time and its value, whatever a shell made of that: `"$(date +"%H:%M")"`, `14:05`, nothing. */
const TIME_FIELD = new RegExp(`^(\\{\\s*"(?:${TIME_KEYS.join("|")})"\\s*:)([^\\n]{0,100}?)(?=,\\s*"\\w+"\\s*:)`);
/** The three keys, with quotes that a shell ate, that kept their backslashes, or that are Python's. */
const MISQUOTED = /^\{(\\"|'|)t\1: ?\1(.{0,64}?)\1, ?\1s\1: ?\1(.{1,100}?)\1, ?\1m\1: ?\1(.*)\1\}$/;

/**
 * Signs that a writer did not escape its backslashes: an escape that JSON lacks, one that nobody means (`\bword`,
 * `src\foo`), or a drive letter, as in `C:\temp\new`, which is valid JSON by accident.
 */
function hasRawBackslashes(written: string): boolean {
  return /\\(?:[^"/ntru]|r(?!\\n)|u(?![\da-fA-F]{4})|$)|\b[C-Z]:\\[nt][a-z]/.test(written.replaceAll("\\\\", "__"));
}

function decodeMessage(written: string): string {
  const text = written.replaceAll("\r\n", "\n");
  if (hasRawBackslashes(text)) return text.replaceAll('\\"', '"');
  return text.replace(/(?:\\u.{4}|\\.)+/g, (escapes) => JSON.parse(`"${escapes}"`));
}

/** Whether the text is valid JSON that stops early. Such a record is torn, even if it happens to stop at a brace. */
function isCutShort(text: string): boolean {
  const closers: string[] = [];
  for (const [token, quote] of text.matchAll(/"(?:[^"\\]|\\.)*("?)|[[\]{}]/gs)) {
    if (quote === "") closers.push('"');
    else if (token === "{" || token === "[") closers.push(token === "{" ? "}" : "]");
    else if (quote === undefined) closers.pop();
  }
  const rest = closers.reverse().join("");
  return rest !== "" && [rest, rest.replace('"', '":0')].some((ending) => parseObject(text + ending));
}

/** The message runs to the first quote after which the rest of the record is valid JSON. */
function parseLoosely(text: string): Record<string, unknown> | undefined {
  const opening = MESSAGE_START.exec(text);
  if (!opening || isCutShort(text)) return undefined;
  const start = opening.index + opening[0].length;
  MESSAGE_END.lastIndex = start;
  for (let tries = 0; tries < MAX_TRIES; tries++) {
    const end = MESSAGE_END.exec(text)?.index;
    if (end === undefined) break;
    const rest = text.slice(0, start) + text.slice(end).replace(/,\s{0,64}\}\s{0,64}$/, "}");
    const fields = (hasRawBackslashes(rest) && parseObject(rest.replaceAll("\\", "\\\\"))) || parseObject(rest);
    if (fields?.[opening[1] as string] === "")
      return { ...fields, [opening[1] as string]: decodeMessage(text.slice(start, end)) };
  }
  return undefined;
}

function parseFields(text: string): Record<string, unknown> | undefined {
  return (hasRawBackslashes(text) && parseLoosely(text)) || parseObject(text) || parseLoosely(text);
}

function parseMisquoted(text: string): Record<string, unknown> | undefined {
  const [, , t, s, m] = MISQUOTED.exec(text) ?? [];
  if (m !== undefined) return { t, s, m };
  const mended = text.replace(TIME_FIELD, (_, key, time) => key + JSON.stringify(time.trim().replace(/^"|"$/g, "")));
  return mended === text ? undefined : parseFields(mended);
}

function take(fields: Record<string, unknown>, keys: string[]): unknown {
  const key = keys.find((name) => Object.hasOwn(fields, name));
  if (key === undefined) return undefined;
  const value = fields[key];
  delete fields[key];
  return value;
}

/** Reads the text of one object. A string says why it is no entry, and undefined that it is not an object at all. */
export function readRecord(text: string): StreamRecord | string | undefined {
  const fields = parseFields(text) ?? parseMisquoted(text);
  if (!fields) return undefined;
  const time = take(fields, TIME_KEYS);
  const session = take(fields, SESSION_KEYS) ?? take(fields, OTHER_SESSION_KEYS);
  const message = take(fields, MESSAGE_KEYS);
  if (typeof session !== "string" || session === "") return 'the record has no session name in "s"';
  if (typeof message !== "string") return 'the record has no message in "m"';
  const written = typeof time === "string" || typeof time === "number" ? String(time) : "";
  return new StreamRecord(written, session, message, Object.keys(fields).length > 0 ? fields : NO_META);
}
