import type { Format, InsightEntry, Scan } from "./entries.ts";
import { commentJson, escapeBody, escapeTitle, unescapeBody, unescapeTitle } from "./escapes.ts";
import { foldLines } from "./harmless.ts";
import { AHEAD, BEHIND, nextHeading, readHeading, startsEntry } from "./headings.ts";
import { essence } from "./identity.ts";
import { isFiller, readBlock, TORN_HEADING } from "./insight-block.ts";
import { LIMITS } from "./limits.ts";
import { InsightRecord, NO_META, redactEntry } from "./records.ts";
import { NOT_UTF8, Source, TOO_LARGE } from "./source.ts";

/** A block in the stored format, followed by another or by the end. Nearly all of a file is these. */
const PLAIN_BLOCK =
  /### \[(\d\d:\d\d)\] ([\w.\x80-\xff][\w.\x80-\xff-]{0,90}) \xe2\x80\x94 ([^\n\r]{1,800})\n\n((?![#=~]|```|<!--|<{7}|>[> ]{6}|\|{7}|[-*_][-*_ ]{2})[^\n\r]{1,8000})\n\n(?:<!-- khala (\{[^\n]{0,8000}\}) -->\n\n)?---\n{1,2}(?=### \[\d\d:\d\d\] |$)/y;

function readPlain(source: Source, start: number, allText: boolean): InsightRecord | undefined {
  PLAIN_BLOCK.lastIndex = start;
  const match = PLAIN_BLOCK.exec(source.raw);
  if (!match) return undefined;
  const end = PLAIN_BLOCK.lastIndex;
  let session = match[2] as string;
  let title = match[3] as string;
  let body = match[4] as string;
  let meta = match[5];
  const titleAt = start + session.length + 17;
  const rest = source.raw.slice(titleAt, end);
  const hasEscapes = rest.includes("\\");
  if ((hasEscapes && !meta) || (rest.includes("##") && /##[ \t]*\[/.test(rest))) return undefined;
  if (!(allText || source.isText(start, end))) return undefined;
  if (/[\x80-\xff]/.test(rest)) {
    const bodyAt = titleAt + title.length + 2;
    meta &&= source.decode(meta, bodyAt + body.length + 13);
    body = source.decode(body, bodyAt);
    title = source.decode(title, titleAt);
  }
  if (/[\x80-\xff]/.test(session)) {
    session = source.decode(session, start + 12);
    if (/[\s‒–—―−－：]/.test(session)) return undefined;
  }
  if (body !== body.trim() || body.length < 3) return undefined;
  if (hasEscapes) [title, body] = [unescapeTitle(title), unescapeBody(body)];
  return new InsightRecord(match[1] as string, session, title.trim(), body, meta ?? NO_META).spanning(start, end);
}

/** Reports text outside any entry. Prose before the first is a preamble. Returns where a torn last heading starts. */
function checkGap(source: Source, start: number, end: number, preamble: boolean): number | undefined {
  const gap = source.raw.slice(start, end);
  let reported = false;
  for (const { 0: line, index } of gap.matchAll(/[^\r\n]+/g)) {
    const at = start + index;
    const torn = TORN_HEADING.test(line);
    if (torn && at + line.length === source.raw.length) return at;
    if (!source.isText(at, at + line.length)) source.report(at, NOT_UTF8);
    else if (line.length > LIMITS.recordBytes) source.report(at, TOO_LARGE);
    else if (torn) source.report(at, "the heading is cut short");
    else if ((!preamble || /^#+\s*\[\d/.test(line)) && !reported && !isFiller(source.decode(line, at))) {
      source.report(at, 'the text belongs to no insight; start one with "### [HH:MM] name — title"');
      reported = true;
    }
  }
  return undefined;
}

/** In Markdown a carriage return alone ends a line too. Offsets stay as they are. */
function withLineFeeds(bytes: Buffer): Buffer {
  if (!bytes.includes(13)) return bytes;
  const copy = Buffer.from(bytes);
  for (let at = 0; at < copy.length; at++) if (copy[at] === 13 && copy[at + 1] !== 10) copy[at] = 10;
  return copy;
}

function parse(bytes: Buffer): Scan<InsightEntry> {
  const source = new Source(withLineFeeds(bytes));
  const { raw, unreadable } = source;
  const allText = source.isText(0, raw.length);
  const entries: InsightRecord[] = [];
  let start = nextHeading(raw, 0);
  let torn = checkGap(source, 0, start, true);
  let resume = 0;
  while (start < raw.length) {
    source.checkCount(entries.length);
    const plain = readPlain(source, start, allText);
    if (plain) {
      entries.push(plain);
      resume = start;
      start = plain.end;
      continue;
    }
    const next = nextHeading(raw, start + 1);
    // A heading whose line is still being written may yet turn out to be text of the entry before it.
    if (raw.slice(start, start + AHEAD).includes("\n")) resume = start;
    const { reading, closed, looksWhole, end } = readBlock(source, start, next);
    if (next === raw.length && !closed && !(reading === NOT_UTF8 && raw.endsWith("\n"))) {
      const entry = typeof reading === "string" ? {} : { entry: reading };
      return { entries, unreadable, resume, unfinished: { line: source.lineAt(start), looksWhole, ...entry } };
    }
    if (typeof reading === "string") source.report(start, reading);
    else entries.push(reading);
    torn = checkGap(source, end, next, false);
    start = next;
  }
  if (torn === undefined) return { entries, unreadable, resume };
  return { entries, unreadable, resume, unfinished: { line: source.lineAt(torn), looksWhole: false } };
}

function recordStart(bytes: Buffer, offset: number): number {
  for (let at = offset + 1; at > 0; ) {
    at = bytes.lastIndexOf("#", at - 1);
    if (at <= 0 || bytes[at - 1] === bytes[at]) continue;
    const from = Math.max(0, at - BEHIND);
    if (startsEntry(withLineFeeds(bytes.subarray(from, at + AHEAD)).toString("latin1"), at - from)) return at;
  }
  return 0;
}

/** A time or name that would not read back keeps only its letters and digits, which are all that its key needs. */
function headingOf({ time, session }: InsightEntry): string {
  const start = `### [${time}] ${session} —`;
  if (/^\d\d:\d\d$/.test(time) && /^[a-z\d][a-z\d.-]{0,39}$/i.test(session)) return start;
  const heading = /[\n\r\0]|##/.test(start.slice(3)) ? undefined : readHeading(start);
  if (heading?.time === time && heading.session === session && heading.title === "") return start;
  const clock = /^[^[\]#\n\r\0]{0,80}$/.test(time) ? time : essence(time).slice(0, 80);
  return `### [${clock}] ${essence(session).slice(0, 100) || "_"} —`;
}

/** The first line break ends whatever a torn write left. The comment is always there: it marks the text as escaped. */
function serialize(entry: InsightEntry): string {
  const title = escapeTitle(foldLines(entry.title));
  const text = `${headingOf(entry)} ${title}\n\n${escapeBody(entry.body.replace(/\r\n?/g, "\n"))}`.replaceAll(
    "\0",
    " ",
  );
  return `\n${text}\n\n<!-- khala ${commentJson(entry.meta)} -->\n\n---\n`;
}

export const insightFormat: Format<InsightEntry> = { parse, recordStart, serialize, redact: redactEntry };
