import { numberOfText } from "../../format/identity.ts";
import { KeyMap, type StoredKeyMap } from "../../format/key-map.ts";

export type StoredNumbering = StoredKeyMap;

/** Gives each distinct text a number, counted from 0. It keeps only hashes, so a stored index holds nobody's words. */
export class Numbering {
  readonly #ids: KeyMap;

  constructor(stored?: StoredNumbering) {
    this.#ids = new KeyMap(stored);
  }

  find(text: string): number | undefined {
    return this.#ids.get(numberOfText(text));
  }

  /** A new text gets the next number. */
  idOf(text: string): number {
    const hash = numberOfText(text);
    const id = this.#ids.get(hash) ?? this.#ids.size;
    if (id === this.#ids.size) this.#ids.set(hash, id);
    return id;
  }

  toStored(): StoredNumbering {
    return this.#ids.toStored();
  }
}
