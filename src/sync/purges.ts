import { join } from "node:path";
import { repositionReaders } from "../delivery/reposition.ts";
import { hasCode } from "../errors.ts";
import { purgeKeys } from "../recovery/purge/purge.ts";
import { purgedKeys } from "../recovery/purge/purged.ts";
import type { Project } from "../store/project.ts";
import { TokenList } from "../store/token-list.ts";
import { syncFolder } from "./folder.ts";
import type { Ledger } from "./ledger.ts";

/** Purges in both directions: those made here need a tombstone, and the others' tombstones must be applied here. */
export class Purges {
  /** Every key that was purged, anywhere. */
  keys: ReadonlySet<string> = new Set();
  /** Those for which the server has no tombstone. */
  readonly unsent = new Set<string>();
  readonly #project: Project;
  readonly #ledger: Ledger;
  /** Tombstones not yet applied. Applying rewrites the files, so they are collected first, on disk in case of a kill. */
  readonly #pending: TokenList;

  constructor(project: Project, ledger: Ledger) {
    this.#project = project;
    this.#ledger = ledger;
    this.#pending = new TokenList(join(syncFolder(project.place), "unswept"));
  }

  get pending(): number {
    return this.#pending.read().size;
  }

  /** Whether the keys have changed. */
  refresh(): boolean {
    const known = this.keys;
    this.keys = purgedKeys(this.#project).read();
    if (this.keys === known) return false;
    for (const key of this.keys) if (!known.has(key)) this.reconsider(key);
    return true;
  }

  /** For when the ledger has news of a key. */
  reconsider(key: string): void {
    if (!this.keys.has(key) && !this.unsent.has(key)) return;
    for (const each of [key, ...this.#ledger.variantsOf(key)]) {
      if (this.#ledger.contentFor(each) === "tombstone") this.unsent.delete(each);
      else this.unsent.add(each);
    }
  }

  receive(tombstones: readonly string[]): void {
    this.#pending.add(tombstones.filter((key) => !this.keys.has(key)));
  }

  /** Removes every local copy of what the others have purged. False if there was nothing, or it has to wait. */
  async apply(): Promise<boolean> {
    const keys = this.#pending.read();
    if (keys.size === 0) return false;
    try {
      await purgeKeys(this.#project, keys);
    } catch (error) {
      if (hasCode(error, "unavailable")) return false;
      throw error;
    }
    this.#pending.clear();
    repositionReaders(this.#project);
    return true;
  }
}
