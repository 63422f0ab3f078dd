import { isUtf8 } from "node:buffer";
import { KhalaError } from "../errors.ts";
import type { Unreadable } from "./entries.ts";
import { LIMITS } from "./limits.ts";

export const NOT_UTF8 = "the bytes are not UTF-8; save the file as UTF-8";
export const TOO_LARGE = `the record is larger than the limit of ${LIMITS.recordBytes} bytes`;

/** What git leaves around a conflict, also after Prettier has taken the last marker for a quotation. */
export const CONFLICT_MARKER = /^(?:(?:<{7}|\|{7}|>{7}|(?:> ){6}>)(?: [^\n]*)?|={7})$/;

export const MAX_REPORTS = 10_000;

/** The input of one parse, and the faults found in it. */
export class Source {
  readonly bytes: Buffer;
  /** One character for each byte, so that an index into it is a byte offset. */
  readonly raw: string;
  readonly unreadable: Unreadable[] = [];
  #faults = 0;
  #faultyLines = 0;
  #lastFault = 0;
  #line = 1;
  #lineEnd: number;

  constructor(bytes: Buffer) {
    this.bytes = bytes;
    this.raw = bytes.toString("latin1");
    this.#lineEnd = this.lineEnd(0);
  }

  /** NUL is valid UTF-8, but in these files it means UTF-16 or a hole left by a crash. */
  isText(start: number, end: number): boolean {
    const part = this.bytes.subarray(start, end);
    return isUtf8(part) && !part.includes(0);
  }

  text(start: number, end: number): string {
    return this.bytes.toString("utf8", start, end);
  }

  /** The text of a piece of `raw` that starts at `start`. */
  decode(piece: string, start: number): string {
    return /[\x80-\xff]/.test(piece) ? this.text(start, start + piece.length) : piece;
  }

  lineEnd(offset: number): number {
    const end = this.raw.indexOf("\n", offset);
    return end < 0 ? this.raw.length : end;
  }

  /** Offsets must be asked for in rising order. */
  lineAt(offset: number): number {
    for (; this.#lineEnd < offset; this.#line++) this.#lineEnd = this.lineEnd(this.#lineEnd + 1);
    return this.#line;
  }

  /** Notes one fault for a line. Past a limit they are only counted, so that garbage cannot fill memory. */
  report(offset: number, reason: string): void {
    this.checkCount(++this.#faults);
    const line = this.lineAt(offset);
    if (line === this.#lastFault) return;
    this.#lastFault = line;
    if (++this.#faultyLines <= MAX_REPORTS) this.unreadable.push({ line, reason });
    else {
      const first = this.unreadable[MAX_REPORTS]?.line ?? line;
      const count = this.#faultyLines - MAX_REPORTS;
      this.unreadable[MAX_REPORTS] = { line: first, reason: `${count} more from here on cannot be read` };
    }
  }

  checkCount(records: number): void {
    if (records <= LIMITS.fileRecords) return;
    const cause = `A file in .khala/ holds more than ${LIMITS.fileRecords} records, which is the limit.`;
    throw new KhalaError("too-large", `${cause} Move it elsewhere, and Khala starts a new one.`);
  }
}
