import type { Entry, Format, InsightEntry, Span } from "./entries.ts";
import { exactKeyOf } from "./identity.ts";

// A kill can cut a write at any byte. What is left of an insight looks like one by hand that has no closing rule, and
// may say the opposite of the whole: "It is safe to drop it", without "on a scratch database".

export const SIGNATURE = /^ \t[ \t]{16}\n$/;
export const SIGNATURE_BYTES = 19;

/**
 * The blank line above a block that a kill may cut. It says that Khala wrote the block, so a comment must end it. Its
 * spaces and tabs spell a hash of the heading's time and name: left behind alone, it does not sign what follows it.
 */
export function signatureOf(heading: string): string {
  const hash = Number.parseInt(exactKeyOf(heading.split("—", 1)), 36) % 2 ** 16;
  return ` \t${hash.toString(2).padStart(16, "0").replaceAll("0", " ").replaceAll("1", "\t")}\n`;
}

/**
 * Finds the unclosed blocks that are the front of a later block which Khala wrote, and gives that one for each. This
 * tells a fragment that has no signature, once the write has been made again.
 */
export function wholesOf<T extends InsightEntry & Span>(
  raw: string,
  unclosed: readonly T[],
  entries: readonly T[],
): Map<T, T> {
  const wholes = new Map<T, T>();
  if (unclosed.length === 0) return wholes;
  const textOf = ({ start, end }: Span): string => raw.slice(start, end).trim();
  const titles = new Set(unclosed.map(({ title }) => title));
  const candidates = entries.filter((entry) => titles.has(entry.title) && /^<!-- khala .* -->$/m.test(textOf(entry)));
  const find = prefixSearch(candidates, textOf);
  for (const part of unclosed) {
    const whole = find(textOf(part));
    if (whole && whole.start > part.start && whole.key !== part.key) wholes.set(part, whole);
  }
  return wholes;
}

/** Splits text that lies between entries, so that each record that was cut short is one piece. */
export function piecesOf(format: Format<Entry>, gap: Buffer): Buffer[] {
  const pieces: Buffer[] = [];
  for (let end = gap.length; end > 0; ) {
    const start = format.recordStart(gap, end - 1);
    pieces.push(gap.subarray(start, end));
    end = start;
  }
  return pieces.reverse();
}

const UP_TO_KEYS = /^\s*\{"t":"[^"]*","s":"[^"]*","m":"(?:[^"\\]|\\.)*"|^[\s\S]*?(?=\n<!-- khala )/;

/** A test for bytes that are the front of one of these entries, as Khala stores or copies it. */
export function fragmentTest<T extends Entry>(format: Format<T>, entries: readonly T[]): (piece: Buffer) => boolean {
  // Copies differ in the keys after the text. One character stands for each byte, since a cut may split a letter.
  const front = (bytes: Buffer): string => {
    const text = bytes.toString("latin1");
    return (UP_TO_KEYS.exec(text)?.[0] ?? text).replace(/\s/g, "");
  };
  const records = entries.flatMap((entry) => [entry, format.redact(entry)]).map((entry) => format.serialize(entry));
  const find = prefixSearch(records, (record) => Buffer.from(record).toString("latin1").replace(/\s/g, ""));
  return (piece) => front(piece) !== "" && find(front(piece)) !== undefined;
}

/** Finds an item whose text starts with a given one, by binary search. */
function prefixSearch<T>(items: readonly T[], textOf: (item: T) => string): (prefix: string) => T | undefined {
  const sorted = items.map((item) => ({ item, text: textOf(item) })).sort((a, b) => (a.text < b.text ? -1 : 1));
  return (prefix) => {
    let [low, high] = [0, sorted.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((sorted[middle]?.text as string) < prefix) low = middle + 1;
      else high = middle;
    }
    return sorted[low]?.text.startsWith(prefix) ? sorted[low]?.item : undefined;
  };
}
