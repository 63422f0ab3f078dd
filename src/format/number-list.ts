const BLOCK = 4096;

type Block = Float64Array | Uint32Array | Uint8Array;

/** A list for a million numbers. It grows by blocks outside the heap, so it copies nothing and leaves no garbage. */
export class NumberList {
  length = 0;
  readonly #Block: new (
    length: number,
  ) => Block;
  readonly #blocks: Block[] = [];

  /** Takes the kind of array that the numbers fit in. */
  constructor(kind: new (length: number) => Block) {
    this.#Block = kind;
  }

  at(index: number): number {
    return this.#blocks[Math.floor(index / BLOCK)]?.[index % BLOCK] as number;
  }

  /** `index` may be the length, which adds one. */
  set(index: number, value: number): void {
    if (index === this.#blocks.length * BLOCK) this.#blocks.push(new this.#Block(BLOCK));
    (this.#blocks[Math.floor(index / BLOCK)] as Block)[index % BLOCK] = value;
    this.length = Math.max(this.length, index + 1);
  }

  push(value: number): void {
    this.set(this.length, value);
  }
}
