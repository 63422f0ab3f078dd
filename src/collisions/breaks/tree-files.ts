import { posix } from "node:path";
import { changesBetween } from "../../git/changes.ts";
import type { Change } from "../../git/diffs.ts";
import type { Scratch } from "../../git/scratch.ts";
import { pathsWith, readBlob } from "../../git/trees.ts";
import { languageOf } from "./languages.ts";
import { remember } from "./memory.ts";
import { MANIFESTS, namespaceIn } from "./modules.ts";
import { Source } from "./source.ts";

/** The way from one tree to another. */
export interface Trees {
  readonly baseline: string;
  readonly tree: string;
}

/** A tree's files, read as a baseline's plus changes, so that what is remembered outlasts an edit to another file. */
export class TreeFiles implements Trees {
  readonly scratch: Scratch;
  readonly baseline: string;
  readonly tree: string;
  readonly changes: readonly Change[];
  readonly #byOldPath: ReadonlyMap<string, Change>;
  readonly #byPath: ReadonlyMap<string, Change>;

  static async open(scratch: Scratch, trees: Trees): Promise<TreeFiles> {
    return new TreeFiles(scratch, trees, await changesBetween(scratch, trees.baseline, trees.tree));
  }

  private constructor(scratch: Scratch, { baseline, tree }: Trees, changes: readonly Change[]) {
    this.scratch = scratch;
    this.baseline = baseline;
    this.tree = tree;
    this.changes = changes;
    this.#byOldPath = new Map(changes.map((change) => [change.from, change]));
    this.#byPath = new Map(changes.filter(({ status }) => status !== "D").map((change) => [change.path, change]));
  }

  /** Where a file of the baseline is now. */
  pathOf(oldPath: string): string {
    return this.#byOldPath.get(oldPath)?.path ?? oldPath;
  }

  /** Whether a file of the baseline was deleted or moved away. */
  lost(path: string): boolean {
    return this.#byOldPath.has(path) && !this.#byPath.has(path);
  }

  async source(path: string): Promise<Source | undefined> {
    return this.lost(path) ? undefined : this.#read(path, this.#objectOf(path));
  }

  sourceBefore({ from, before }: Change): Promise<Source | undefined> {
    return this.#read(from, before);
  }

  async pathsWith(part: string): Promise<string[]> {
    const old = await pathsWith(this.scratch, this.baseline, part);
    const changed = [...this.#byPath.keys()].filter((path) => path.includes(part));
    return [...new Set([...old.filter((path) => !this.lost(path)), ...changed])];
  }

  /** The names under which other code imports the package that holds `path`. */
  async packagesOf(path: string): Promise<string[]> {
    const language = languageOf(path);
    const manifest = language && MANIFESTS[language];
    if (!manifest) {
      const namespace = namespaceIn((await this.source(path))?.code ?? "");
      return namespace ? [namespace] : [];
    }
    for (let folder = posix.dirname(path); ; folder = posix.dirname(folder)) {
      const object = this.#objectOf(posix.join(folder, manifest[0]));
      const text = await this.scratch.memo(["text", object], () => readBlob(this.scratch, object));
      const name = manifest[1].exec(text ?? "")?.[1];
      if (name) return [language === "rust" ? name.replaceAll("-", "_") : name];
      if (folder === ".") return [];
    }
  }

  #objectOf(path: string): string {
    return this.#byPath.get(path)?.after ?? `${this.baseline}:${path}`;
  }

  #read(path: string, object: string): Promise<Source | undefined> {
    return remember(this.scratch, ["source", object, path], async () => {
      const language = languageOf(path);
      const content = language && (await readBlob(this.scratch, object));
      return language && content !== undefined ? new Source(path, language, content) : undefined;
    });
  }
}
