import { batchesOf } from "../format/batches.ts";
import type { Entry, Span } from "../format/entries.ts";
import { keyOfNumber, numberOfKey } from "../format/identity.ts";
import { KeyMap } from "../format/key-map.ts";
import { NumberList } from "../format/number-list.ts";
import { eachEntry } from "../format/slices.ts";
import { readRange } from "../store/files.ts";
import type { Log } from "../store/log.ts";

/** An entry that the backup holds and the file does not. Its span is that of its latest wording in the backup. */
export interface Vanished extends Span {
  readonly lineage: string;
  readonly isEdited: boolean;
  /** The lineage, as a number, of the entry that it belongs in front of. None if it belongs at the end. */
  readonly before: number | undefined;
}

const BATCH = 1000;
const NO_ROW = -1;
const [AS_WRITTEN, EDITED, REMOVED] = [0, 1, 2];

/** Vanished entries in the order in which they were first written. As numbers only, since a whole store may vanish. */
export class VanishedList {
  count = 0;
  readonly #rowOfLineage = new KeyMap();
  readonly #states = new NumberList(Uint8Array);
  readonly #lineages = new NumberList(Float64Array);
  readonly #starts = new NumberList(Uint32Array);
  readonly #ends = new NumberList(Uint32Array);
  /** How many of the file's entries belong in front of each. */
  readonly #ranks = new NumberList(Uint32Array);
  readonly #lineageAt: (rank: number) => number | undefined;

  /** `lineageAt` gives, once the list is complete, the entry of the file that follows so many. */
  constructor(lineageAt: (rank: number) => number | undefined) {
    this.#lineageAt = lineageAt;
  }

  /** A later wording takes the place of the earlier one, which had the same lineage or else `edited`. */
  add(lineage: string, edited: string | undefined, { start, end }: Span, rank: number): void {
    const [own, other] = [this.remove(lineage), edited === undefined ? undefined : this.remove(edited)];
    const earlier = own ?? other;
    const row = earlier ?? this.#states.length;
    if (earlier === undefined) this.#ranks.push(rank);
    this.#states.set(row, earlier === undefined ? AS_WRITTEN : EDITED);
    this.#lineages.set(row, numberOfKey(lineage));
    this.#starts.set(row, start);
    this.#ends.set(row, end);
    this.#rowOfLineage.set(lineage, row);
    this.count++;
  }

  /** Returns the row that it had. */
  remove(lineage: string): number | undefined {
    const row = this.count > 0 ? (this.#rowOfLineage.get(lineage) ?? NO_ROW) : NO_ROW;
    if (row === NO_ROW) return undefined;
    this.#rowOfLineage.set(lineage, NO_ROW);
    this.#states.set(row, REMOVED);
    this.count--;
    return row;
  }

  /** Each with its row, by which a part of the list can be asked for again. */
  *each(from = 0, to = this.#states.length): Generator<Vanished & { readonly row: number }> {
    let place: { rank: number; before: number | undefined } | undefined;
    for (let row = from; row < to; row++) {
      if (this.#states.at(row) === REMOVED) continue;
      const rank = this.#ranks.at(row);
      if (place?.rank !== rank) place = { rank, before: this.#lineageAt(rank) };
      yield {
        row,
        lineage: keyOfNumber(this.#lineages.at(row)),
        start: this.#starts.at(row),
        end: this.#ends.at(row),
        isEdited: this.#states.at(row) === EDITED,
        before: place.before,
      };
    }
  }
}

/** The entries themselves, in batches. */
export function* readVanished(copy: Log<Entry>, lost: Iterable<Span>): Generator<Entry[]> {
  for (const batch of batchesOf(lost, BATCH)) {
    // Most lie side by side, and are read at once.
    const runs: { start: number; end: number }[] = [];
    for (const { start, end } of batch) {
      const last = runs.at(-1);
      if (last?.end === start) last.end = end;
      else runs.push({ start, end });
    }
    const records = runs.map(({ start, end }) => readRange(copy.path, start, end));
    yield Array.from(eachEntry(copy.format, Buffer.concat(records)), ({ entry }) => entry);
  }
}
