import { Numbering, type StoredNumbering } from "./numbering.ts";
import { stem } from "./stem.ts";
import { fold, partsOf, wordsOf } from "./terms.ts";

export interface StoredGrouping extends Pick<Grouping, "groupOf" | "docCounts" | "pathCounts"> {
  readonly ids: StoredNumbering;
}

/** Sorts a growing list of paths into groups, such as folders, and counts the docs on each group. */
export class Grouping {
  readonly #keyOf: (path: string) => string;
  readonly #ids: Numbering;
  readonly #lastDocs: number[] = [];
  /** By path id. */
  readonly groupOf: number[];
  /** By group id. */
  readonly docCounts: number[];
  readonly pathCounts: number[];

  constructor(keyOf: (path: string) => string, stored?: StoredGrouping) {
    this.#keyOf = keyOf;
    this.#ids = new Numbering(stored?.ids);
    this.groupOf = stored?.groupOf ?? [];
    this.docCounts = stored?.docCounts ?? [];
    this.pathCounts = stored?.pathCounts ?? [];
  }

  toStored(): StoredGrouping {
    return { ids: this.#ids.toStored(), groupOf: this.groupOf, docCounts: this.docCounts, pathCounts: this.pathCounts };
  }

  /** The id of the group that has this key. */
  find(key: string): number | undefined {
    return this.#ids.find(key);
  }

  /** Paths must come in the order of their ids. */
  addPath(path: string): void {
    const group = this.#ids.idOf(this.#keyOf(path));
    this.groupOf.push(group);
    this.docCounts[group] ??= 0;
    this.pathCounts[group] = (this.pathCounts[group] ?? 0) + 1;
  }

  /** Docs must come in order. One with several paths in a group counts once. */
  addDoc(doc: number, pathId: number): void {
    const group = this.groupOf[pathId] as number;
    if (this.#lastDocs[group] !== doc) this.docCounts[group] = (this.docCounts[group] as number) + 1;
    this.#lastDocs[group] = doc;
  }
}

export function folderOf(path: string): string {
  return path.slice(0, path.lastIndexOf("/") + 1);
}

export function extensionOf(path: string): string {
  return /\.\w+$/.exec(path)?.[0] ?? "";
}

/** Parts of a file's name that tell its role, and not its subject. */
const ROLES = new Set(["test", "tests", "spec", "specs", "index", "init", "mod"]);

function subjectOfName(name: string): string {
  const parts = wordsOf(fold(name)).flatMap(partsOf);
  return stem(parts.filter((part) => !ROLES.has(part)).join(""));
}

/** The name of a path's own folder, as a query would have it for a term. */
export function folderNameOf(path: string): string {
  return subjectOfName(path.split("/").at(-2) ?? "");
}

/**
 * What a file has in common with its test, its manual page, and itself before a move, as a query would have it for a
 * term: `rawtyp` for `test_raw_types.py`, `RawTypeSpec.kt` and `raw-types/index.ts`.
 */
export function baseNameOf(path: string): string {
  return subjectOfName(path.slice(path.lastIndexOf("/") + 1).replace(/(?<=.)\..*/, "")) || folderNameOf(path);
}
