import { readRange, statOf } from "../store/files.ts";

const CHUNK_BYTES = 4 * 1024 * 1024;

/** Gives each whole line of a growing file once, without holding the file in memory. */
export class LineFollower {
  readonly #path: string;
  #offset = 0;

  constructor(path: string) {
    this.#path = path;
  }

  *next(): Generator<string> {
    const size = statOf(this.#path)?.size ?? 0;
    if (size < this.#offset) this.#offset = 0;
    for (let length = CHUNK_BYTES; this.#offset < size; ) {
      const bytes = readRange(this.#path, this.#offset, Math.min(size, this.#offset + length));
      const end = bytes.lastIndexOf(10) + 1;
      if (end === 0 && bytes.length < length) return;
      length = end === 0 ? 2 * length : CHUNK_BYTES;
      this.#offset += end;
      yield* bytes.toString("utf8", 0, end).split("\n").filter(Boolean);
    }
  }
}
