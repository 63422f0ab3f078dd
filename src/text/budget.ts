import { wrap } from "./quote.ts";

/** The most that one injection holds, in bytes of UTF-8. Hosts cut longer ones or move them to a file. */
export const INJECTION_BYTES = 8000;
export const WRAPPER_BYTES = Buffer.byteLength(wrap([""]));

export function bytesOf(lines: readonly string[]): number {
  return lines.reduce((sum, line) => sum + Buffer.byteLength(line) + 1, 0);
}

export function clip(text: string, maxBytes: number, ending = "…"): string {
  if (Buffer.byteLength(text) <= maxBytes) return text;
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(maxBytes - Buffer.byteLength(ending)));
  return text.slice(0, read) + ending;
}

/** Lines that stay within a number of bytes. */
export class Page {
  readonly lines: string[] = [];
  #left: number;

  constructor(bytes: number) {
    this.#left = bytes;
  }

  get left(): number {
    return this.#left;
  }

  /** Takes room for text that stands elsewhere. */
  reserve(bytes: number): void {
    this.#left -= bytes;
  }

  /** Adds items in order until one does not fit, and returns those added. A heading comes only with an item. */
  fill<T>(items: Iterable<T>, render: (item: T) => string, { heading = "", keepFree = 0 } = {}): T[] {
    const added: T[] = [];
    for (const item of items) {
      const lines = heading && added.length === 0 ? [heading, render(item)] : [render(item)];
      const bytes = bytesOf(lines);
      if (bytes > this.#left - keepFree) break;
      this.#left -= bytes;
      this.lines.push(...lines);
      added.push(item);
    }
    return added;
  }
}
