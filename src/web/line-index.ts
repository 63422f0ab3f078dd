import type { Span } from "../format/entries.ts";
import { NumberList } from "../format/number-list.ts";

/** What is known of a stream line without its text. */
export interface IndexedLine extends Span {
  readonly name: string;
  readonly time: number;
  readonly importance: number;
}

/** A list of lines that holds a million in 21 MB. As objects they would take ten times that. */
export class LineIndex {
  /** Each once. */
  readonly names: string[] = [];
  readonly #numberOfName = new Map<string, number>();
  readonly #nameNumbers = new NumberList(Uint32Array);
  readonly #times = new NumberList(Float64Array);
  readonly #importances = new NumberList(Uint8Array);
  readonly #starts = new NumberList(Uint32Array);
  readonly #ends = new NumberList(Uint32Array);

  get length(): number {
    return this.#starts.length;
  }

  push({ name, time, importance, start, end }: IndexedLine): void {
    if (!this.#numberOfName.has(name)) this.#numberOfName.set(name, this.names.push(name) - 1);
    this.#nameNumbers.push(this.#numberOfName.get(name) as number);
    this.#times.push(time);
    this.#importances.push(importance);
    this.#starts.push(start);
    this.#ends.push(end);
  }

  at(index: number): IndexedLine | undefined {
    if (index < 0 || index >= this.length) return undefined;
    return {
      name: this.names[this.#nameNumbers.at(index)] as string,
      time: this.#times.at(index),
      importance: this.#importances.at(index),
      start: this.#starts.at(index),
      end: this.#ends.at(index),
    };
  }

  *newestFirst(): Generator<IndexedLine> {
    for (let index = this.length - 1; index >= 0; index--) yield this.at(index) as IndexedLine;
  }
}
