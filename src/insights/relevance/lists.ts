function withRoom(array: Uint32Array<ArrayBuffer>, length: number): Uint32Array<ArrayBuffer> {
  if (length <= array.length) return array;
  const larger = new Uint32Array(length * 2);
  larger.set(array);
  return larger;
}

/** Many growing lists of integers in one typed array. An array for each would take five times the memory. */
export class Lists {
  #pool = new Uint32Array(0);
  #used = 0;
  #starts = new Uint32Array(0);
  #lengths = new Uint32Array(0);

  push(list: number, value: number): void {
    if (list >= this.#starts.length) {
      this.#starts = withRoom(this.#starts, list + 1);
      this.#lengths = withRoom(this.#lengths, list + 1);
    }
    const length = this.lengthOf(list);
    let start = this.#starts[list] as number;
    // A list has room up to the next power of two, and then moves to the end of the pool.
    if ((length & (length - 1)) === 0) {
      const end = this.#used + (length * 2 || 1);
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
}
