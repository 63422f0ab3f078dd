import type { Format, Scan, StreamEntry } from "./entries.ts";
import { LIMITS } from "./limits.ts";
import { type Meta, NO_META, parseObject, redactEntry, StreamRecord } from "./records.ts";
import { CONFLICT_MARKER, NOT_UTF8, Source, TOO_LARGE } from "./source.ts";
import { MESSAGE_START, readRecord, SESSION_KEYS, TIME_KEYS } from "./stream-record.ts";

/** A line with no escapes, as Khala and most writers by hand produce it. */
const PLAIN_LINE = new RegExp(
  [
    /\{"t":"([ !#-[\]-z]{0,64})","s":"([^"\\\n{]{1,200})","m":"([^"\\\n{]{0,4000})"/,
    /(?:,"id":"(\w{1,40})","at":"([\w:.+-]{1,40})"((?:,"(?:kind|insight|by|machine)":"[\w.-]{1,64}"){0,4}))?/,
    /\}\r?\n/,
  ]
    .map(({ source }) => source)
    .join(""),
  "y",
);

/** Parsing a million of these as JSON would take longer than all the rest of reading them. */
function plainMeta([, , , , id, at, others]: RegExpExecArray): Meta {
  if (id === undefined) return NO_META;
  const meta: Record<string, unknown> = { id, at };
  if (!others) return meta;
  const parts = others.split('"');
  for (let index = 1; index < parts.length; index += 4) meta[parts[index] as string] = parts[index + 2];
  return meta;
}

/** No record reaches past a line that opens an object. */
const OPENING = /\{(?:\s{0,64}"|(?:\\"|')?t(?:\\"|')?:)/;
const LINE_START = new RegExp(`^${OPENING.source}`);
const NEXT_LINE_START = new RegExp(`\n${OPENING.source}`, "g");
/** Where reading picks up after a torn record. JSON cannot hold this inside a string. */
const RECORD_START = new RegExp(`\\{\\s{0,64}"(?:${[...TIME_KEYS, ...SESSION_KEYS].join("|")})"\\s{0,8}:`, "g");
/** What writers leave between records: commas, array brackets, a literal `\n`, a fence, a BOM, the `-e` of `echo`. */
const FILLER = /(?:[ \t\r\n,[\]]|```\w{0,8}|\\n|-e |\xef\xbb\xbf){1,1024}/y;
const MAX_LINES_TRIED = 8;

function search(pattern: RegExp, text: string, from: number): number {
  pattern.lastIndex = from;
  return pattern.exec(text)?.index ?? text.length;
}

/** Where the object that opens at `start` closes, if its quotes are in order, or else `limit`. */
function objectEnd(raw: string, start: number, limit: number): number {
  let depth = 0;
  let quoted = false;
  for (let index = start; index < limit; index++) {
    const character = raw[index];
    if (character === '"') quoted = !quoted;
    else if (quoted) index += character === "\\" ? 1 : 0;
    else if (character === "{") depth++;
    else if (character === "}" && --depth === 0) return index + 1;
  }
  return limit;
}

class StreamParser {
  readonly #source: Source;
  readonly #entries: StreamRecord[] = [];
  #unfinished: Scan<StreamEntry>["unfinished"];

  constructor(bytes: Buffer) {
    this.#source = new Source(bytes);
  }

  parse(): Scan<StreamEntry> {
    const source = this.#source;
    const { raw } = source;
    const allText = source.isText(0, raw.length);
    let resume = 0;
    let time = "";
    let session = "";
    for (let start = 0, end = 0; start < raw.length; start = end) {
      resume = start;
      PLAIN_LINE.lastIndex = start;
      const match = PLAIN_LINE.exec(raw);
      end = PLAIN_LINE.lastIndex;
      if (match && (allText || source.isText(start, end))) {
        const [t, s, m] = [match[1] as string, match[2] as string, match[3] as string];
        // Neighbours mostly agree on these, and sharing the strings saves a third of the memory.
        if (t !== time) time = t;
        const name = source.decode(s, start + t.length + 13);
        if (name !== session) session = name;
        const message = source.decode(m, start + t.length + s.length + 20);
        this.#add(new StreamRecord(time, session, message, plainMeta(match)).spanning(start, end));
      } else {
        end = Math.min(raw.length, search(NEXT_LINE_START, raw, start) + 1);
        this.#readBlock(start, end);
      }
    }
    const unfinished = this.#unfinished;
    return { entries: this.#entries, unreadable: source.unreadable, resume, ...(unfinished && { unfinished }) };
  }

  #add(entry: StreamRecord): void {
    this.#source.checkCount(this.#entries.push(entry));
  }

  /** Reads from one line that opens an object to the next. Offsets in here count from `base`. */
  #readBlock(base: number, blockEnd: number): void {
    const source = this.#source;
    const block = source.raw.slice(base, blockEnd);
    let balanced = 0;
    let next = 0;
    for (let at = 0; at < block.length; ) {
      FILLER.lastIndex = at;
      if (FILLER.test(block)) {
        at = FILLER.lastIndex;
        continue;
      }
      if (next <= at) next = search(RECORD_START, block, at + 1);
      const piece = block.slice(at, next);
      const opens = piece.startsWith("{");
      let end: number | undefined;
      // Each byte is searched for a balanced object only once, which keeps garbage linear.
      if (opens && at >= balanced) {
        balanced = objectEnd(block, at, block.length);
        const stops = /^[ \t\r,]*(?:$|[\n{\]]|\\n)/.test(block.slice(balanced, balanced + 64));
        // Only valid JSON may hold what looks like the start of another record.
        const sound =
          balanced <= next || (balanced - at <= LIMITS.recordBytes && parseObject(block.slice(at, balanced)));
        if (stops && sound) end = this.#read(base + at, base + balanced);
        end ??= this.#readByLines(base + at, piece);
      } else if (LINE_START.test(piece)) end = this.#readByLines(base + at, piece);
      if (end === undefined && at === 0 && opens) {
        // An object that the message quotes, such as `{"date":1}`, is no record unless it has a message of its own.
        const line = block.slice(0, source.lineEnd(base) - base);
        if (next < line.length && !MESSAGE_START.test(line.slice(next))) end = this.#readByLines(base, line);
      }
      at = (end ?? this.#skip(base + at, piece)) - base;
    }
  }

  /** Where quotes are out of order, a record ends at a brace that ends a line or meets the next record. */
  #readByLines(start: number, piece: string): number | undefined {
    const closing = /\}(?=(?:[ \t\r,]|\\n){0,64}(?:\n|$))/g;
    const head = piece.slice(0, LIMITS.recordBytes);
    for (let tries = 0; tries < MAX_LINES_TRIED && closing.test(head); tries++) {
      const end = this.#read(start, start + closing.lastIndex);
      if (end !== undefined) return end;
    }
    return undefined;
  }

  /** Takes the bytes as one record and returns where it ends, or undefined if they are not one object. */
  #read(start: number, end: number): number | undefined {
    const source = this.#source;
    if (end - start > LIMITS.recordBytes || source.raw[end - 1] !== "}" || !source.isText(start, end)) return undefined;
    const record = readRecord(source.text(start, end));
    if (record === undefined) return undefined;
    const after = end + (/^[ \t,]*\r?\n/.exec(source.raw.slice(end, end + 64))?.[0].length ?? 0);
    if (typeof record === "string") source.report(start, record);
    else this.#add(record.spanning(start, after));
    return after;
  }

  /** Passes over a line that is no record, or holds back a last record that its writer may still complete. */
  #skip(start: number, piece: string): number {
    const source = this.#source;
    const line = piece.slice(0, piece.indexOf("\n") + 1 || piece.length);
    const end = start + line.length;
    const opens = line.startsWith("{");
    if (opens && start + piece.length === source.raw.length && piece.length <= LIMITS.recordBytes) {
      const open = piece.endsWith("\n") ? line.trim() === "{" && !/\n\}/.test(piece) : !piece.includes("\0");
      if (open) {
        this.#unfinished = { line: source.lineAt(start), looksWhole: false };
        return source.raw.length;
      }
    }
    if (!source.isText(start, end)) source.report(start, NOT_UTF8);
    else if (line.length > LIMITS.recordBytes) source.report(start, TOO_LARGE);
    else if (opens) source.report(start, "the record is cut short or is not valid JSON");
    else if (!CONFLICT_MARKER.test(line.trimEnd())) source.report(start, "the line is not a JSON record");
    return end;
  }
}

function recordStart(bytes: Buffer, offset: number): number {
  for (let at = offset; at > 0; ) {
    at = bytes.lastIndexOf("\n{", at - 1);
    if (at >= 0 && LINE_START.test(bytes.toString("latin1", at + 1, at + 68))) return at + 1;
  }
  return 0;
}

/** Spells as `\u…` whatever a reader could take for the start of a record or for an unescaped backslash. */
function toJson(value: unknown): string {
  const controls: Record<string, string> = { b: "08", t: "09", n: "0a", f: "0c", r: "0d" };
  return JSON.stringify(value)
    .replace(/\\(.)/g, (written, letter) => (controls[letter] ? `\\u00${controls[letter]}` : written))
    .replace(RECORD_START, (opening) => `{"\\u00${opening.charCodeAt(2).toString(16)}${opening.slice(3)}`);
}

function serialize({ time, session, message, meta }: StreamEntry): string {
  let line = `{"t":${toJson(time)},"s":${toJson(session)},"m":${toJson(message)}`;
  for (const [key, value] of Object.entries(meta)) {
    if (value !== undefined && !/^[tsm]$/.test(key)) line += `,${toJson(key)}:${toJson(value)}`;
  }
  return `${line}}\n`;
}

export const streamFormat: Format<StreamEntry> = {
  parse: (bytes) => new StreamParser(bytes).parse(),
  recordStart,
  serialize,
  redact: redactEntry,
};
