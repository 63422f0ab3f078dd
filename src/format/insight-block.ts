import { unescapeBody, unescapeTitle } from "./escapes.ts";
import { signatureOf } from "./fragments.ts";
import { headingStart, readHeading } from "./headings.ts";
import { LIMITS } from "./limits.ts";
import { InsightRecord, NO_META } from "./records.ts";
import { CONFLICT_MARKER, NOT_UTF8, type Source, TOO_LARGE } from "./source.ts";

/** Reads a block: the bytes from one heading to the next. */

interface Line {
  readonly text: string;
  readonly start: number;
  readonly end: number;
}

export interface Block {
  /** The entry, or why there is none. */
  readonly reading: InsightRecord | string;
  /** Whether a comment or a `---` says that the writer was done. */
  readonly closed: boolean;
  readonly looksWhole: boolean;
  /** Where the entry's bytes end. Text between here and the next heading belongs to no entry. */
  readonly end: number;
}

const CUT_OFF = "the insight is cut short: Khala was stopped while writing it, or its closing --- was removed";
const RULE = /^ {0,3}(?:-{3,}|\*{3,}|_{3,}|- - -|\* \* \*)\s*$/;
const COMMENT = /^\s*<!--\s*khala\b(.*)-->\s*$/s;
const FENCE = /^\s*(`{3,}(?!.*`)|~{3,})/;
/** The first bytes of a heading, and of a comment or rule. */
export const TORN_HEADING = /^#{1,6} ?(?:\[[^\]]*)?$/;
const TORN_CLOSER = /^(?:--?|<(?:!(?:-(?:-(?: (?:k|kh|kha|khal|khala\b.*)?)?)?)?)?)$/s;

function isBlank(text: string): boolean {
  return text.replaceAll("\\n", "").trim() === "" || CONFLICT_MARKER.test(text);
}

/** `-e` is what `echo -e` prints in a shell whose `echo` has no options. */
export function isFiller(text: string): boolean {
  return isBlank(text) || RULE.test(text) || /^-(?:-|e\s*)?$/.test(text);
}

function linesOf(source: Source, start: number, end: number): Line[] {
  const lines: Line[] = [];
  let at = start;
  for (const piece of source.raw.slice(start, end).split("\n")) {
    let length = piece.length;
    while (piece[length - 1] === "\r") length--;
    const text = source.decode(piece.slice(0, length), at);
    lines.push({ text, start: at, end: Math.min(end, at + piece.length + 1) });
    at += piece.length + 1;
  }
  return lines;
}

/** `echo` without `-e` leaves a literal `\n` where lines should end. In a code span, quotes or a path it is meant. */
function unflatten(lines: Line[]): Line[] {
  const bodiless = lines.every((line, index) => index === 0 || isFiller(line.text));
  return lines.flatMap((line, index) => {
    const { text } = line;
    const flat = /\\n---(?:\\n|\s){0,8}$|^---\\n/.test(text) || (index === 0 && (bodiless || /\\n\\n|\\n$/.test(text)));
    if (!flat) return line;
    const broken = text.replace(/`[^`]*`|(["'])\\n\1|\b[C-Z]:(?:\\(?!n(?![a-z]))[\w.-]+)+|\\n/g, (found) =>
      found === "\\n" ? "\n" : found,
    );
    return broken.split("\n").map((part) => ({ ...line, text: part }));
  });
}

/** The line that ends the body: the first comment or else the last rule, passing over those in a closed fence. */
function findCloser(lines: Line[]): { index: number; inOpenFence: boolean } {
  let fence = "";
  let rule = -1;
  let fenced = -1;
  for (const [index, { text }] of lines.entries()) {
    const ticks = FENCE.exec(text)?.[1];
    if (ticks && !fence) [fence, fenced] = [ticks, -1];
    else if (ticks?.startsWith(fence)) fence = "";
    else if (COMMENT.test(text)) {
      if (!fence) return { index, inOpenFence: false };
      fenced = index;
    } else if (RULE.test(text)) {
      if (!fence) rule = index;
      else if (!COMMENT.test(lines[fenced]?.text ?? "")) fenced = index;
    }
  }
  if (!fence || fenced < 0) return { index: rule, inOpenFence: false };
  return { index: fenced, inOpenFence: !COMMENT.test(lines[fenced]?.text ?? "") };
}

export function readBlock(source: Source, start: number, blockEnd: number): Block {
  const limit = Math.min(blockEnd, start + LIMITS.recordBytes);
  let lines = linesOf(source, headingStart(source.raw, start), limit);
  const isKhalas = source.raw.startsWith(signatureOf(lines[0]?.text ?? ""), start);
  if (!isKhalas && !lines.some((line) => COMMENT.test(line.text))) lines = unflatten(lines);
  const closer = findCloser(lines);
  const closed = closer.index >= 0 && !closer.inOpenFence;
  if (limit < blockEnd && !closed) return { reading: TOO_LARGE, closed: true, looksWhole: false, end: blockEnd };

  let bodyEnd = closer.index < 0 ? lines.length : closer.index;
  let taken = closer.index < 0 ? lines.length : closer.index + 1;
  if (closer.index < 0) {
    const last = lines.findLastIndex((line) => !isBlank(line.text));
    if (last > 0 && TORN_HEADING.test(lines[last]?.text ?? "")) bodyEnd = taken = last;
  } else while (taken < lines.length && isFiller(lines[taken]?.text ?? "")) taken++;
  // Conflict markers after the entry are not its own, and must outlive its removal.
  while (taken > 1 && isBlank(lines[taken - 1]?.text ?? "") && lines[taken - 1]?.text !== "") taken--;
  const end = lines[taken - 1]?.end ?? blockEnd;

  // Without its spaces, so that the entry's quick checksum does not depend on the block's layout.
  const comment = COMMENT.exec(lines[closer.index]?.text ?? "")?.[1]?.replace(/^ | $/g, "");
  const kept = lines.slice(1, bodyEnd).map((line) => line.text);
  const isPadding = (text: string): boolean =>
    comment === undefined ? isFiller(text) : text.trim() === "" || RULE.test(text);
  while (kept.length > 0 && isPadding(kept.at(-1) ?? "")) kept.pop();
  const torn = comment === undefined && TORN_CLOSER.test(kept.at(-1) ?? "") && kept.pop() !== undefined;
  const body = kept
    .filter((text) => !CONFLICT_MARKER.test(text))
    .join("\n")
    .trim();

  const heading = readHeading(lines[0]?.text ?? "");
  const stops = source.raw[end - 1] === "\n" || /[.!?。]["'`)]?$/.test(body);
  const block = { closed, looksWhole: body !== "" && stops && !torn && !closer.inOpenFence, end };
  if (isKhalas && !closed) return { ...block, looksWhole: false, reading: CUT_OFF };
  if (!source.isText(start, end)) return { ...block, looksWhole: false, reading: NOT_UTF8 };
  if (!heading || (body === "" && (!closed || heading.session === undefined))) {
    return { ...block, reading: "the insight is cut short: it has a heading and no body" };
  }
  const { time, session = "unknown", title } = heading;
  const entry =
    comment === undefined
      ? new InsightRecord(time, session, title, body, NO_META)
      : new InsightRecord(time, session, unescapeTitle(title), unescapeBody(body), comment);
  return { ...block, reading: entry.spanning(start, end) };
}
