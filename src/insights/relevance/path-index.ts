import type { Doc } from "./doc.ts";
import { baseNameOf, extensionOf, folderNameOf, folderOf, Grouping, type StoredGrouping } from "./grouping.ts";
import { Lists, type StoredLists } from "./lists.ts";
import { canonical, isAbout, namesOf } from "./paths.ts";
import { DOC_SHIFT } from "./postings.ts";
import { fold, termsOf, wordsOf } from "./terms.ts";
import { type StoredTextIndex, TextIndex } from "./text-index.ts";

const NO_PATHS: readonly string[] = [];

/** Lists by path id. */
interface History {
  readonly firstDocs: number[];
  readonly lastDocs: number[];
  /** The sum of its docs' numbers of paths. */
  readonly companions: number[];
  readonly depths: number[];
  /** 0 while each of its docs only mentions it in passing, and was given other paths as what it is about. */
  readonly stated: number[];
}

export interface StoredPathIndex extends Pick<PathIndex, "pathIds" | "pathStarts" | "history"> {
  readonly docsOn: StoredLists;
  readonly groupings: readonly StoredGrouping[];
  readonly words: StoredTextIndex;
}

/** The distinct paths of a growing list of docs, numbered from 0, and the docs on each. */
export class PathIndex {
  readonly #docs: readonly Doc[];
  readonly #docsOn: Lists;
  /** By id, with the folder as the body and the rest as the title. It has holes where a stored index hides the text. */
  readonly #paths: Doc[];
  /** The ids of all docs' paths in a row. Those of a doc reach from its `pathStarts` to the next doc's. */
  readonly pathIds: number[];
  readonly pathStarts: number[];
  readonly history: History;
  /** Its groups are the paths' ids. */
  readonly byPath: Grouping;
  readonly byFolder: Grouping;
  readonly byFolderName: Grouping;
  readonly byBaseName: Grouping;
  readonly byExtension: Grouping;
  readonly #groupings: readonly Grouping[];
  /** Finds paths by their words. */
  readonly words: TextIndex;

  constructor(docs: readonly Doc[], stored?: StoredPathIndex) {
    this.#docs = docs;
    this.#docsOn = new Lists(stored?.docsOn);
    this.pathIds = stored?.pathIds ?? [];
    this.pathStarts = stored?.pathStarts ?? [0];
    this.history = stored?.history ?? { firstDocs: [], lastDocs: [], companions: [], depths: [], stated: [] };
    this.byPath = new Grouping((path) => path, stored?.groupings[0]);
    this.byFolder = new Grouping(folderOf, stored?.groupings[1]);
    this.byFolderName = new Grouping(folderNameOf, stored?.groupings[2]);
    this.byBaseName = new Grouping(baseNameOf, stored?.groupings[3]);
    this.byExtension = new Grouping(extensionOf, stored?.groupings[4]);
    this.#groupings = [this.byPath, this.byFolder, this.byFolderName, this.byBaseName, this.byExtension];
    this.#paths = new Array(this.history.depths.length);
    this.words = new TextIndex(this.#paths, stored?.words);
  }

  /** How many docs are indexed. */
  get size(): number {
    return this.pathStarts.length - 1;
  }

  /** Indexes docs until `Date.now()` passes the deadline. True when none is left. */
  build(deadline = Infinity): boolean {
    while (this.size < this.#docs.length) {
      this.#add(this.size);
      if (this.size % 256 === 0 && Date.now() >= deadline) return false;
    }
    return true;
  }

  toStored(): StoredPathIndex {
    this.build();
    const { pathIds, pathStarts, history } = this;
    const groupings = this.#groupings.map((grouping) => grouping.toStored());
    return { pathIds, pathStarts, history, groupings, docsOn: this.#docsOn.toStored(), words: this.words.toStored() };
  }

  hasPaths(doc: number): boolean {
    return this.pathStarts[doc] !== this.pathStarts[doc + 1];
  }

  /** The positions of the docs that have a path, oldest first. */
  docsOn(id: number): Uint32Array {
    return this.#docsOn.get(id);
  }

  /** The ids of the paths that name a file. */
  naming(file: string): number[] {
    this.build();
    return namesOf(file).flatMap((name) => this.byPath.find(name) ?? []);
  }

  /** The same without the folders above the file. */
  namingItself(file: string): number[] {
    this.build();
    return namesOf(file).flatMap((name) => (file.normalize().endsWith(name) ? (this.byPath.find(name) ?? []) : []));
  }

  /** The ids of the paths that a folder, or the end of a path, stands for. */
  within(path: string): number[] {
    this.build();
    const [rarest] = this.words.find(wordsOf(fold(path)).flatMap(termsOf)).sort((a, b) => a.length - b.length);
    const candidates = rarest ? Array.from(rarest, (posting) => posting >>> DOC_SHIFT) : [...this.#paths.keys()];
    return candidates.filter((id) => {
      const own = this.#pathOf(id);
      return own.includes(path) && isAbout([path], own);
    });
  }

  /** Read from the first doc that has it. */
  #pathOf(id: number): string {
    const doc = this.history.firstDocs[id] as number;
    const start = this.pathStarts[doc] as number;
    return canonical(this.#docs[doc]?.paths[this.pathIds.indexOf(id, start) - start] as string);
  }

  #add(doc: number): void {
    const { paths, givenPaths = paths } = this.#docs[doc] as Doc;
    const { lastDocs, companions, stated } = this.history;
    paths.forEach((path, at) => {
      const id = this.#idOf(canonical(path), doc);
      this.pathIds.push(id);
      this.#docsOn.push(id, doc);
      for (const grouping of this.#groupings) grouping.addDoc(doc, id);
      lastDocs[id] = doc;
      companions[id] = (companions[id] ?? 0) + paths.length;
      // The given paths come first.
      stated[id] ||= Number(at < givenPaths.length || givenPaths.length === 0);
    });
    this.pathStarts.push(this.pathIds.length);
  }

  #idOf(path: string, doc: number): number {
    const known = this.byPath.find(path);
    if (known !== undefined) return known;
    const folder = folderOf(path);
    for (const grouping of this.#groupings) grouping.addPath(path);
    this.history.firstDocs.push(doc);
    this.history.depths.push(path.split("/").length);
    return this.#paths.push({ title: path.slice(folder.length), body: folder, paths: NO_PATHS }) - 1;
  }
}
