import type { Entry, Format, Span } from "./entries.ts";

const SLICE_BYTES = 1024 * 1024;

/**
 * Every entry, and also an unclosed last one and the fragments that earlier versions took for entries. Only a slice is
 * parsed at a time, so memory does not grow with the input.
 */
export function* eachEntry<T extends Entry>(format: Format<T>, bytes: Buffer): Generator<{ entry: T } & Span> {
  for (let start = 0, length = SLICE_BYTES; start < bytes.length; ) {
    const rest = bytes.subarray(start);
    const cut = length < rest.length ? format.recordStart(rest, length) : rest.length;
    const { entries, unfinished, fragments = [] } = format.parse(rest.subarray(0, cut));
    const all = [...entries, ...fragments, ...(unfinished?.entry ? [unfinished.entry] : [])];
    for (const entry of all.sort((a, b) => a.start - b.start)) {
      yield { entry, start: start + entry.start, end: start + entry.end };
    }
    start += cut;
    length = cut > 0 ? SLICE_BYTES : 2 * length;
  }
}
