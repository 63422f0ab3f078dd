import { closeSync, constants, openSync, readSync } from "node:fs";
import type { Entry, Format } from "../format/entries.ts";
import { GUARDS } from "./files.ts";

/** Whole records, and where they start in their file. */
export interface Slice {
  readonly bytes: Buffer;
  readonly start: number;
  readonly isLast: boolean;
}

const SLICE_BYTES = 256 * 1024;

/**
 * A part of a file, cut between records, so that memory does not grow with the file. All slices come from the file that
 * had the name at first, even if another replaces it meanwhile.
 */
export function* slicesOf(path: string, format: Format<Entry>, from: number, to: number): Generator<Slice> {
  const descriptor = openSync(path, constants.O_RDONLY | GUARDS);
  try {
    for (let start = from, length = SLICE_BYTES; ; ) {
      const buffer = Buffer.allocUnsafe(Math.min(length, to - start));
      const bytes = buffer.subarray(0, readSync(descriptor, buffer, 0, buffer.length, start));
      if (bytes.length < length) {
        yield { bytes, start, isLast: true };
        return;
      }
      // Whether a record starts at some byte depends on the bytes after it, so the cut stays clear of the end.
      const cut = format.recordStart(bytes, length / 2);
      if (cut > 0) yield { bytes: bytes.subarray(0, cut), start, isLast: false };
      start += cut;
      length = cut > 0 ? SLICE_BYTES : 2 * length;
    }
  } finally {
    closeSync(descriptor);
  }
}
