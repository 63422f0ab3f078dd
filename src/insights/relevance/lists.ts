function withRoom(array: Uint32Array, length: number): Uint32Array {
  if (length <= array.length) return array;
  const larger = new Uint32Array(length * 2);
  larger.set(array);
  return larger;
}

export interface StoredLists {
  readonly pool: Uint32Array;
  readonly starts: Uint32Array;
  readonly lengths: Uint32Array;
}

const NONE = new Uint32Array(0);

/** Many growing lists of integers in one typed array. An array for each would take five times the memory. */
export class Lists {
  #pool: Uint32Array;
  #used: number;
  #starts: Uint32Array;
  #lengths: Uint32Array;
  /** The lists that start below this came from storage, and have no room to grow. */
  readonly #packed: number;

  constructor({ pool, starts, lengths }: StoredLists = { pool: NONE, starts: NONE, lengths: NONE }) {
    [this.#pool, this.#starts, this.#lengths] = [pool, starts, lengths];
    this.#used = this.#packed = pool.length;
  }

  push(list: number, value: number): void {
    if (list >= this.#starts.length) {
      this.#starts = withRoom(this.#starts, list + 1);
      this.#lengths = withRoom(this.#lengths, list + 1);
    }
    const length = this.lengthOf(list);
    let start = this.#starts[list] as number;
    // A list has room up to the next power of two, and then moves to the end of the pool.
    if ((length & (length - 1)) === 0 || start < this.#packed) {
      const end = this.#used + (1 << (32 - Math.clz32(length)));
      this.#pool = withRoom(this.#pool, end);
      if (length > 0) this.#pool.copyWithin(this.#used, start, start + length);
      start = this.#starts[list] = this.#used;
      this.#used = end;
    }
    this.#pool[start + length] = value;
    this.#lengths[list] = length + 1;
  }

  lengthOf(list: number): number {
    return this.#lengths[list] ?? 0;
  }

  get(list: number): Uint32Array {
    const start = this.#starts[list] ?? 0;
    return this.#pool.subarray(start, start + this.lengthOf(list));
  }

  /** Without the room between the lists, which is two thirds of the pool. */
  toStored(): StoredLists {
    const lengths = this.#lengths.slice(0, this.#lengths.findLastIndex(Boolean) + 1);
    const pool = new Uint32Array(lengths.reduce((sum, length) => sum + length, 0));
    let used = 0;
    const starts = lengths.map((length, list) => {
      pool.set(this.get(list), used);
      used += length;
      return used - length;
    });
    return { pool, starts, lengths };
  }
}
