import type { Format, InsightEntry, Scan, Span } from "./entries.ts";
import { commentJson, escapeBody, escapeTitle, unescapeBody, unescapeTitle } from "./escapes.ts";
import { signatureOf, wholesOf } from "./fragments.ts";
import { foldLines } from "./harmless.ts";
import { AHEAD, BEHIND, blockStart, headingStart, nextHeading, readHeading, startsEntry } from "./headings.ts";
import { essence } from "./identity.ts";
import { isFiller, readBlock, TORN_HEADING } from "./insight-block.ts";
import { LIMITS } from "./limits.ts";
import { InsightRecord, NO_META, redactEntry } from "./records.ts";
import { NOT_UTF8, Source, TOO_LARGE } from "./source.ts";

/** A block in the stored format, with any line end and rule, before another or the end. Nearly all of a file is these. */
const PLAIN_BLOCK =
  /### \[(\d\d:\d\d)\] ([\w.\x80-\xff][\w.\x80-\xff-]{0,90}) \xe2\x80\x94 ([^\n\r]{1,800})(?:\n\n|\r\n\r\n)((?![#=~]|```|<!--|<{7}|>[> ]{6}|\|{7}|[-*_][-*_ ]{2})[^\n\r]{1,8000})(?:\n\n|\r\n\r\n)(?:<!-- khala (\{[^\n]{0,8000}\}) -->\r?\n\r?\n)?(?:---|\*\*\*|_{3,80})(?:\n{1,2}|\r\n(?:[ \t]{0,18}\r\n)?)(?=(?: \t[ \t]{16}\n)?### \[\d\d:\d\d\] |$)/y;

function readPlain(source: Source, block: number, allText: boolean): InsightRecord | undefined {
  const start = headingStart(source.raw, block);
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
    const nextParagraph = (lineEnd: number): number => lineEnd + (source.raw[lineEnd] === "\r" ? 4 : 2);
    const bodyAt = nextParagraph(titleAt + title.length);
    meta &&= source.decode(meta, nextParagraph(bodyAt + body.length) + "<!-- khala ".length);
    body = source.decode(body, bodyAt);
    title = source.decode(title, titleAt);
  }
  if (/[\x80-\xff]/.test(session)) {
    session = source.decode(session, start + 12);
    if (/[\s‒–—―−－：]/.test(session)) return undefined;
  }
  if (body !== body.trim() || body.length < 3) return undefined;
  if (hasEscapes) [title, body] = [unescapeTitle(title), unescapeBody(body)];
  return new InsightRecord(match[1] as string, session, title.trim(), body, meta ?? NO_META).spanning(block, end);
}

/** A list item, a table's row, or a line with a date or time: notes in another layout, which no introduction has. */
const NOTE = /^\s*(?:(?:[-*+]|\d+[.)])\s+\S|\|)|^#+\s*\[\d|^\W*(?:\d{4}-\d\d-\d\d|\d\d?:\d\d)/;
const TITLE_OR_COMMENT = /^(?:\xef\xbb\xbf)?\s*(?:# |<!--.*-->\s*$|$)/;

/** Reports text outside any entry, apart from a title and an introduction. Returns where a torn last heading starts. */
function checkGap(source: Source, start: number, end: number): number | undefined {
  const gap = source.raw.slice(start, end);
  const isIntroduction = (line: string): boolean =>
    start === 0 && !NOTE.test(line) && (end < source.raw.length || TITLE_OR_COMMENT.test(line));
  let reported = false;
  for (const { 0: line, index } of gap.matchAll(/[^\r\n]+/g)) {
    const at = start + index;
    const torn = TORN_HEADING.test(line);
    if (torn && at + line.length === source.raw.length) return at;
    if (!source.isText(at, at + line.length)) source.report(at, NOT_UTF8);
    else if (line.length > LIMITS.recordBytes) source.report(at, TOO_LARGE);
    else if (torn) source.report(at, "the heading is cut short");
    else if (!reported && !isIntroduction(line) && !isFiller(source.decode(line, at))) {
      source.report(at, 'the text belongs to no insight; start one with "### [HH:MM] name — title"');
      reported = true;
    }
  }
  return undefined;
}

/** In Markdown a carriage return alone ends a line too. Offsets stay as they are. */
function withLineFeeds(bytes: Buffer): Buffer {
  let copy: Buffer | undefined;
  for (let at = bytes.indexOf(13); at >= 0; at = bytes.indexOf(13, at + 1)) {
    if (bytes[at + 1] === 10) continue;
    copy ??= Buffer.from(bytes);
    copy[at] = 10;
  }
  return copy ?? bytes;
}

function parse(bytes: Buffer): Scan<InsightEntry> {
  const source = new Source(withLineFeeds(bytes));
  const { raw, unreadable } = source;
  const allText = source.isText(0, raw.length);
  const entries: InsightRecord[] = [];
  let start = nextHeading(raw, 0);
  let torn = checkGap(source, 0, start);
  let resume = 0;
  const unclosed: InsightRecord[] = [];
  const scan = (unfinished?: Scan<InsightEntry>["unfinished"]): Scan<InsightEntry> => ({
    ...withoutFragments(raw, entries, unclosed),
    unreadable,
    resume,
    ...(unfinished && { unfinished }),
  });
  while (start < raw.length) {
    source.checkCount(entries.length);
    const plain = readPlain(source, start, allText);
    if (plain) {
      entries.push(plain);
      resume = start;
      start = plain.end;
      continue;
    }
    const heading = headingStart(raw, start);
    const next = nextHeading(raw, heading + 1);
    // A heading whose line is still being written may yet turn out to be text of the entry before it.
    if (raw.slice(heading, heading + AHEAD).includes("\n")) resume = start;
    const { reading, closed, looksWhole, end } = readBlock(source, start, next);
    if (next === raw.length && !closed && !(reading === NOT_UTF8 && raw.endsWith("\n"))) {
      const entry = typeof reading === "string" ? {} : { entry: reading };
      return scan({ line: source.lineAt(heading), looksWhole, ...entry });
    }
    if (typeof reading === "string") source.report(heading, reading);
    else {
      entries.push(reading);
      if (!closed) unclosed.push(reading);
    }
    torn = checkGap(source, end, next);
    start = next;
  }
  return scan(torn === undefined ? undefined : { line: source.lineAt(torn), looksWhole: false });
}

function withoutFragments(
  raw: string,
  entries: InsightRecord[],
  unclosed: InsightRecord[],
): Pick<Scan<InsightEntry>, "entries" | "fragments"> {
  const wholes = wholesOf(raw, unclosed, entries);
  if (wholes.size === 0) return { entries };
  const fragments = [...wholes].map(([part, whole]) => Object.assign(part, { wholeId: whole.id }));
  return { entries: entries.filter((entry) => !wholes.has(entry)), fragments };
}

function recordStart(bytes: Buffer, offset: number): number {
  for (let at = offset + 1; at > 0; ) {
    at = bytes.lastIndexOf("#", at - 1);
    if (at <= 0 || bytes[at - 1] === bytes[at]) continue;
    const from = Math.max(0, at - BEHIND);
    const around = withLineFeeds(bytes.subarray(from, at + AHEAD)).toString("latin1");
    if (startsEntry(around, at - from)) return from + blockStart(around, at - from);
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
function serialize(entry: InsightEntry, { mayBeCut = false } = {}): string {
  const title = escapeTitle(foldLines(entry.title));
  // An entry that was read from somewhere is being copied, and copies are written many at a time.
  const isCopy = Boolean((entry as Partial<Span>).end);
  const text = `${headingOf(entry)} ${title}\n\n${escapeBody(entry.body.replace(/\r\n?/g, "\n"))}`.replaceAll(
    "\0",
    " ",
  );
  return `${isCopy || mayBeCut ? signatureOf(text) : "\n"}${text}\n\n<!-- khala ${commentJson(entry.meta)} -->\n\n---\n`;
}

export const insightFormat: Format<InsightEntry> = { parse, recordStart, serialize, redact: redactEntry };
