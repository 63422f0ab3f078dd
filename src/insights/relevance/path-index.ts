import type { Doc } from "./doc.ts";
import { baseNameOf, extensionOf, folderOf, Grouping } from "./grouping.ts";
import { Lists } from "./lists.ts";
import { canonical, isAbout, namesOf } from "./paths.ts";
import { TextIndex } from "./text-index.ts";

const NO_PATHS: readonly string[] = [];

/** The distinct paths of a growing list of docs, numbered from 0, and the docs on each. */
export class PathIndex {
  readonly #docs: readonly Doc[];
  readonly #ids = new Map<string, number>();
  readonly #docsOn = new Lists();
  #indexed = 0;
  readonly #paths: Doc[] = [];
  /** The ids of each doc's paths. */
  readonly pathIds: (readonly number[])[] = [];
  readonly byPath = new Grouping((path) => path);
  readonly byFolder = new Grouping(folderOf);
  readonly byBaseName = new Grouping(baseNameOf);
  readonly byExtension = new Grouping(extensionOf);
  readonly #groupings = [this.byPath, this.byFolder, this.byBaseName, this.byExtension];
  /** Finds paths by their words. */
  readonly words = new TextIndex(this.#paths);

  constructor(docs: readonly Doc[]) {
    this.#docs = docs;
  }

  /** Indexes docs until `performance.now()` passes the deadline. True when none is left. */
  build(deadline = Infinity): boolean {
    while (this.#indexed < this.#docs.length) {
      const ids = (this.#docs[this.#indexed] as Doc).paths.map((path) => this.#idOf(path));
      for (const id of ids) {
        this.#docsOn.push(id, this.#indexed);
        for (const grouping of this.#groupings) grouping.addDoc(this.#indexed, id);
      }
      this.pathIds.push(ids);
      if (++this.#indexed % 256 === 0 && performance.now() > deadline) return false;
    }
    return true;
  }

  /** The positions of the docs that have a path, oldest first. */
  docsOn(id: number): Uint32Array {
    return this.#docsOn.get(id);
  }

  /** The ids of the paths that name a file. */
  naming(file: string): number[] {
    this.build();
    return namesOf(file).flatMap((name) => this.#ids.get(name) ?? []);
  }

  /** The same without the folders above the file. */
  namingItself(file: string): number[] {
    this.build();
    return namesOf(file).flatMap((name) => (file.normalize().endsWith(name) ? (this.#ids.get(name) ?? []) : []));
  }

  /** The ids of the paths that a folder, or the end of a path, stands for. */
  within(path: string): number[] {
    this.build();
    const ids: number[] = [];
    for (const own of this.#ids.keys()) if (own.includes(path) && isAbout([path], own)) ids.push(this.#idOf(own));
    return ids;
  }

  #idOf(given: string): number {
    const path = this.#ids.has(given) ? given : canonical(given);
    const known = this.#ids.get(path);
    if (known !== undefined) return known;
    const folder = folderOf(path);
    for (const grouping of this.#groupings) grouping.addPath(path);
    this.#ids.set(path, this.#paths.length);
    return this.#paths.push({ title: path.slice(folder.length), body: folder, paths: NO_PATHS }) - 1;
  }
}
