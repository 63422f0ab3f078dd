import { keyOfNumber, numberOfKey } from "./identity.ts";

const EMPTY = -1;

/** A key, or the number that it spells. */
type Key = string | number;

const asNumber = (key: Key): number => (typeof key === "string" ? numberOfKey(key) : key);

export interface StoredKeyMap {
  readonly size: number;
  readonly keys: Float64Array;
  readonly values: Float64Array;
}

/** From keys to numbers, for a million of them: in a `Map` of strings they would take several times the memory. */
export class KeyMap {
  size: number;
  #keys: Float64Array;
  #values: Float64Array;

  constructor(stored?: StoredKeyMap) {
    this.size = stored?.size ?? 0;
    this.#keys = stored?.keys ?? new Float64Array(64).fill(EMPTY);
    this.#values = stored?.values ?? new Float64Array(64);
  }

  toStored(): StoredKeyMap {
    return { size: this.size, keys: this.#keys, values: this.#values };
  }

  has(key: string): boolean {
    return this.get(key) !== undefined;
  }

  get(key: Key): number | undefined {
    const slot = this.#slotOf(asNumber(key));
    return this.#keys[slot] === EMPTY ? undefined : this.#values[slot];
  }

  set(key: Key, value = 0): void {
    this.#put(asNumber(key), value);
    if (this.size < 0.7 * this.#keys.length) return;
    const [keys, values] = [this.#keys, this.#values];
    this.#keys = new Float64Array(2 * keys.length).fill(EMPTY);
    this.#values = new Float64Array(2 * keys.length);
    this.size = 0;
    keys.forEach((number, slot) => {
      if (number !== EMPTY) this.#put(number, values[slot] as number);
    });
  }

  *entries(): Generator<[key: string, value: number]> {
    for (const [slot, number] of this.#keys.entries()) {
      if (number !== EMPTY) yield [keyOfNumber(number), this.#values[slot] as number];
    }
  }

  #put(number: number, value: number): void {
    const slot = this.#slotOf(number);
    if (this.#keys[slot] === EMPTY) this.size++;
    this.#keys[slot] = number;
    // Memory that is never written to costs nothing, so a mere set of keys takes half as much.
    if (this.#values[slot] !== value) this.#values[slot] = value;
  }

  /** Keys are hashes already. The slot holds this number, or is the free one where it belongs. */
  #slotOf(number: number): number {
    const mask = this.#keys.length - 1;
    let slot = number & mask;
    while (this.#keys[slot] !== EMPTY && this.#keys[slot] !== number) slot = (slot + 1) & mask;
    return slot;
  }
}
