/** Sorts a growing list of paths into groups, such as folders, and counts the docs on each group. */
export class Grouping {
  readonly #keyOf: (path: string) => string;
  readonly #ids = new Map<string, number>();
  readonly #lastDocs: number[] = [];
  /** By path id. */
  readonly groupOf: number[] = [];
  /** By group id. */
  readonly docCounts: number[] = [];
  readonly pathCounts: number[] = [];

  constructor(keyOf: (path: string) => string) {
    this.#keyOf = keyOf;
  }

  /** Paths must come in the order of their ids. */
  addPath(path: string): void {
    const key = this.#keyOf(path);
    const group = this.#ids.get(key) ?? this.#ids.size;
    this.#ids.set(key, group);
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

/** What a file has in common with its test, its manual page, and itself before a move: `types` for `test_types.py`. */
export function baseNameOf(path: string): string {
  return path
    .slice(path.lastIndexOf("/") + 1)
    .toLowerCase()
    .replace(/(?<=.)\..*/, "")
    .replace(/^_+|^(?:test|spec)_|_?tests?$|_spec$/g, "");
}
