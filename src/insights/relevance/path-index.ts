import type { Doc } from "./doc.ts";
import { baseNameOf, extensionOf, folderOf, Grouping, type StoredGrouping } from "./grouping.ts";
import { Lists, type StoredLists } from "./lists.ts";
import { Numbering, type StoredNumbering } from "./numbering.ts";
import { canonical, isAbout, namesOf } from "./paths.ts";
import { DOC_SHIFT } from "./postings.ts";
import { fold, termsOf, wordsOf } from "./terms.ts";
import { type StoredTextIndex, TextIndex } from "./text-index.ts";

const NO_PATHS: readonly string[] = [];

export interface StoredPathIndex {
  readonly ids: StoredNumbering;
  readonly docsOn: StoredLists;
  readonly pathIds: (readonly number[])[];
  readonly groupings: readonly StoredGrouping[];
  readonly words: StoredTextIndex;
}

/** The distinct paths of a growing list of docs, numbered from 0, and the docs on each. */
export class PathIndex {
  readonly #docs: readonly Doc[];
  readonly #ids: Numbering;
  readonly #docsOn: Lists;
  /** By id. Both have holes for the paths of a stored index, which does not hold their text. */
  readonly #paths: string[];
  readonly #asDocs: Doc[];
  /** The ids of each doc's paths. */
  readonly pathIds: (readonly number[])[];
  readonly byPath: Grouping;
  readonly byFolder: Grouping;
  readonly byBaseName: Grouping;
  readonly byExtension: Grouping;
  readonly #groupings: readonly Grouping[];
  /** Finds paths by their words. */
  readonly words: TextIndex;

  constructor(docs: readonly Doc[], stored?: StoredPathIndex) {
    this.#docs = docs;
    this.#ids = new Numbering(stored?.ids);
    this.#docsOn = new Lists(stored?.docsOn);
    this.pathIds = stored?.pathIds ?? [];
    this.byPath = new Grouping((path) => path, stored?.groupings[0]);
    this.byFolder = new Grouping(folderOf, stored?.groupings[1]);
    this.byBaseName = new Grouping(baseNameOf, stored?.groupings[2]);
    this.byExtension = new Grouping(extensionOf, stored?.groupings[3]);
    this.#groupings = [this.byPath, this.byFolder, this.byBaseName, this.byExtension];
    this.#paths = new Array(this.byPath.groupOf.length);
    this.#asDocs = new Array(this.#paths.length);
    this.words = new TextIndex(this.#asDocs, stored?.words);
  }

  /** Indexes docs until `performance.now()` passes the deadline. True when none is left. */
  build(deadline = Infinity): boolean {
    for (let doc = this.pathIds.length; doc < this.#docs.length; doc++) {
      const ids = (this.#docs[doc] as Doc).paths.map((path) => this.#idOf(canonical(path)));
      for (const id of ids) {
        this.#docsOn.push(id, doc);
        for (const grouping of this.#groupings) grouping.addDoc(doc, id);
      }
      if (this.pathIds.push(ids) % 256 === 0 && performance.now() > deadline) return false;
    }
    return true;
  }

  toStored(): StoredPathIndex {
    this.build();
    return {
      ids: this.#ids.toStored(),
      docsOn: this.#docsOn.toStored(),
      pathIds: this.pathIds,
      groupings: this.#groupings.map((grouping) => grouping.toStored()),
      words: this.words.toStored(),
    };
  }

  /** The positions of the docs that have a path, oldest first. */
  docsOn(id: number): Uint32Array {
    return this.#docsOn.get(id);
  }

  /** The ids of the paths that name a file. */
  naming(file: string): number[] {
    this.build();
    return namesOf(file).flatMap((name) => this.#ids.find(name) ?? []);
  }

  /** The same without the folders above the file. */
  namingItself(file: string): number[] {
    this.build();
    return namesOf(file).flatMap((name) => (file.normalize().endsWith(name) ? (this.#ids.find(name) ?? []) : []));
  }

  /** The ids of the paths that a folder, or the end of a path, stands for. */
  within(path: string): number[] {
    this.build();
    const [rarest] = this.words.find(wordsOf(fold(path)).flatMap(termsOf)).sort((a, b) => a.length - b.length);
    const candidates = rarest ? Array.from(rarest, (posting) => posting >>> DOC_SHIFT) : [...this.#paths.keys()];
    return candidates.filter((id) => this.#pathOf(id).includes(path) && isAbout([path], this.#pathOf(id)));
  }

  #pathOf(id: number): string {
    if (this.#paths[id] === undefined) {
      const doc = this.docsOn(id)[0] as number;
      this.#paths[id] = canonical(this.#docs[doc]?.paths[this.pathIds[doc]?.indexOf(id) as number] as string);
    }
    return this.#paths[id];
  }

  #idOf(path: string): number {
    const id = this.#ids.idOf(path);
    if (id < this.#paths.length) return id;
    const folder = folderOf(path);
    for (const grouping of this.#groupings) grouping.addPath(path);
    this.#paths.push(path);
    this.#asDocs.push({ title: path.slice(folder.length), body: folder, paths: NO_PATHS });
    return id;
  }
}
