import { SIGNATURE, SIGNATURE_BYTES } from "./fragments.ts";

/** Finds and reads the headings that start insights. One starts an entry wherever it stands, even inside a fence. */

export interface Heading {
  readonly time: string;
  /** Undefined where the heading has a time but no `name — title`. */
  readonly session: string | undefined;
  readonly title: string;
}

/** A heading is recognised by this many bytes from its start, and by this many before it. */
export const AHEAD = 600;
export const BEHIND = 64;

/** The start of a heading as Khala writes it, which needs none of the patterns below. */
const STORED = /^### \[\d\d:\d\d\] /;
const BRACKETED = /^#+[ \t]*(?:\*\*)?\\?\[([^[\]#\n]{0,80}?)\\?\](?!\()(?:\*\*(?=\s))?[ \t]*/;
const BARE =
  /^#+[ \t]+\(?((?:\d{4}-\d\d-\d\d[T ])?\d\d?:\d\d(?::\d\d)?(?:Z|[+-]\d\d:?\d\d| ?[AP]M| UTC)?|\$\(date[^()[\]#\n]{0,60}\))\)?[ \t]+/;
const NAME_FIRST = /^(#+[ \t]+)([^\s[]{1,100})[ \t]+(\[\d[^[\]]{0,40}\])(?= [-–—] )/;
const UNTIMED = /^### (?=[^\sA-Z#[]{1,40} — \S)/;
const TIME_LIKE = /\d:\d\d|\d{4}[-/]\d\d[-/]\d\d|^\d{10}|[$`]|%H/;
/** Any dash, a colon or a bar. A hyphen needs a space beside it, because names hold hyphens. */
const SEPARATOR = /[ \t]?[‒–—―−－]+|[ \t](?:[-‐‑]+|\|)(?=\s|$)|:(?=\s|$)|：|(?<=[\]>])[ \t](?![ \t]*[-‐‑‒–—―−－|:])/;
const MAX_NAME = 100;

function splitName(rest: string): [session: string, title: string] | undefined {
  const separator = SEPARATOR.exec(rest.slice(0, MAX_NAME + 8));
  if (!separator || separator.index > MAX_NAME) return undefined;
  const written = rest.slice(0, separator.index).replaceAll("\\_", "_").trim();
  const session = written.replace(/^[[<({*`"@]+|[\]>)}*`"]+$/g, (signs, at) =>
    at === 0 || /^[[<({*`"]|\*$/.test(written) ? "" : signs,
  );
  return session.trim() ? [session.trim(), rest.slice(separator.index + separator[0].length)] : undefined;
}

/** Reads one line that starts with `#`. */
export function readHeading(written: string): Heading | undefined {
  const line = written.replaceAll("\u00a0", " ").replace(NAME_FIRST, "$1$3 $2");
  const bracketed = BRACKETED.exec(line);
  const match = bracketed ?? BARE.exec(line) ?? UNTIMED.exec(line);
  if (!match) return undefined;
  const time = (match[1] ?? "").trim();
  const timed = TIME_LIKE.test(time);
  const rest = line.slice(match[0].length);
  const [session, { length } = rest] = splitName(timed ? rest.replace(/^[-–—|:]+[ \t]+/, "") : rest) ?? [];
  // Without a clear time in brackets, only `name — title` tells an entry from a heading in a body.
  if (!(timed && bracketed) && (session === undefined || /\s/.test(session))) return undefined;
  return { time, session, title: written.slice(written.length - length).trim() };
}

/** Whether a heading starts at `at`, the first of a run of `#`. `raw` has one character for each byte. */
export function startsEntry(raw: string, at: number): boolean {
  const ahead = raw.slice(at, at + AHEAD);
  if (STORED.test(ahead) && (at === 0 || raw[at - 1] === "\n")) return true;
  if (!/^#+[ \t]*[^#\s]/.test(ahead)) return false;
  const before = raw.slice(Math.max(0, at - BEHIND), at);
  const startsLine = /(?:^|\n)(?:\xef\xbb\xbf)?[ \t]{0,8}$/.test(before);
  if (!startsLine && !/^##+[ \t]*\[/.test(ahead)) return false;
  const line = Buffer.from(ahead.split("\n", 1)[0] as string, "latin1").toString();
  const heading = readHeading(line);
  if (!heading) return false;
  if (!startsLine) {
    const inCode = before.endsWith("`") && line.split("`").length % 2 === 0;
    return !inCode && (TIME_LIKE.test(heading.time) || /(?:---|\\n)$/.test(before));
  }
  // `## [WARN] Note: …` in a body has the shape too. Without a time, it takes a rule above or the protocol's own dash.
  return TIME_LIKE.test(heading.time) || /^#+\s*\[.*—/s.test(line) || /(?:^|\n---)\s*$/.test(before);
}

export function blockStart(raw: string, heading: number): number {
  const start = Math.max(0, heading - SIGNATURE_BYTES);
  return SIGNATURE.test(raw.slice(start, heading)) ? start : heading;
}

export function headingStart(raw: string, block: number): number {
  return raw[block] === "#" ? block : block + SIGNATURE_BYTES;
}

/** Where the first block with a heading at or after `from` starts, or the length of `raw`. Its signature is part of it. */
export function nextHeading(raw: string, from: number): number {
  for (let at = raw.indexOf("#", from); at >= 0; at = raw.indexOf("#", at + 1)) {
    if (raw[at - 1] !== "#" && startsEntry(raw, at)) return blockStart(raw, at);
  }
  return raw.length;
}
