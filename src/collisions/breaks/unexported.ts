import { posix } from "node:path";
import { namesInTree } from "../../git/trees.ts";
import { type Break, rangesOf } from "./break.ts";
import { exportsOf, isCommonJs, lacksExport, mayHideExport } from "./exports.ts";
import { type ChangedFile, type Facts, isAdded, mergedPath } from "./facts.ts";
import { modulePath } from "./languages.ts";
import { rememberVerdict } from "./memory.ts";
import { leadsTo } from "./modules.ts";
import { type Sides, withoutOtherSource } from "./other-sources.ts";
import { wordsIn } from "./removals.ts";
import type { Source } from "./source.ts";
import type { TreeFiles } from "./tree-files.ts";
import { type Provided, type Use, usesIn } from "./uses.ts";

const INDEX_FILE = /^index\.[cm]?[jt]sx?$/;

/** Names that a file of `remover` no longer exports, though it may still have them, and that `user` starts to import. */
export async function unexportedNames(remover: Facts, user: Facts): Promise<Break[]> {
  const breaks: Break[] = [];
  for (const home of remover.changed.values()) {
    const { path } = home.change;
    for (const [name, line] of home.unexported) {
      const users = mayImport(user, home, name).filter((file) => !isDeleted(remover, file));
      if (users.length === 0 || !(await isLost(remover, user, home, name))) continue;
      for (const file of users) {
        const source = await user.files.source(file.change.path);
        // Where the remover has been, it may have pointed the file's old imports elsewhere.
        const mayBeMended = remover.changed.has(file.change.from);
        const lines = (await importingLines([remover.files, user.files], source, path, name)).filter(
          (at) =>
            isAdded(file, at) && (!mayBeMended || source?.imports.some(({ first, last }) => first <= at && at <= last)),
        );
        if (lines.length === 0) continue;
        breaks.push({
          kind: "name",
          name,
          parts: [
            { does: "unexports", path, lines: rangesOf([line]) },
            { does: "uses", path: file.change.path, lines: rangesOf(lines) },
          ],
          standsIn: async ({ files }) =>
            lacksExport(await files.source(path), name) &&
            (await importingLines([files, files], await files.source(mergedPath(remover, file)), path, name)).length >
              0,
        });
      }
    }
  }
  return breaks;
}

function isDeleted({ changed }: Facts, { change }: ChangedFile): boolean {
  return changed.get(change.from)?.change.status === "D";
}

/** Avoids reading the files where the diffs already rule an import out. */
function mayImport({ addedWords, importedWords }: Facts, home: ChangedFile, name: string): ChangedFile[] {
  const module = modulePath(home.change.path);
  const files = name === "default" ? importedWords.get(wordsIn(posix.basename(module))[0] ?? "") : addedWords.get(name);
  // In Rust, a module's private names are open to the modules below it.
  const below = `${module.replace(/\/(?:lib|main)$/, "")}/`;
  return (files ?? []).filter(
    ({ language, change }) =>
      language === home.language &&
      change.from !== home.change.from &&
      !(language === "rust" && change.path.startsWith(below)),
  );
}

/** Whether the merge of both sides' versions of `home` no longer exports the name. */
function isLost(remover: Facts, user: Facts, { change }: ChangedFile, name: string): Promise<boolean> {
  const theirs = user.changed.get(change.from);
  const key = ["unexported", name, change.path, change.after, user.files.baseline, JSON.stringify(theirs?.change)];
  return rememberVerdict(user.files.scratch, key, async () => {
    if (!lacksExport(await remover.files.source(change.path), name)) return false;
    const source = await user.files.source(change.path);
    const lines = source && !mayHideExport(source, name) && exportsOf(source)?.get(name);
    return !!lines && !lines.some((line) => theirs && isAdded(theirs, line));
  });
}

/** The lines of `source` that can take the name only from the file `path`, directly or through an index file. */
async function importingLines(sides: Sides, source: Source | undefined, path: string, name: string): Promise<number[]> {
  if (!source) return [];
  const [files] = sides;
  const home = await files.source(path);
  const provided = { name, path, definition: undefined, isRenamed: false, packages: [], isCommonJs: isCommonJs(home) };
  const usesOf = (from: Provided): Use[] => usesIn(source, from).filter(({ reach }) => reach === "file");
  let uses = name === "default" ? defaultImports(source, path) : usesOf(provided);
  if (uses.length === 0 && name !== "default" && source.language === "js") {
    const indexes = (await indexesPassingOn(files, path)).filter((index) => index !== source.path);
    uses = indexes.flatMap((index) => usesOf({ ...provided, path: index, isCommonJs: false }));
  }
  return (await withoutOtherSource(sides, source.path, provided, uses)).map(({ line }) => line);
}

function defaultImports({ imports, lines, path: from }: Source, path: string): Use[] {
  const isDefault = (first: number): boolean => /^import +(?:type +)?(?!type\b)[\w$]+/.test(lines[first - 1] as string);
  return imports
    .filter(({ module, name, first }) => (name ? name === "default" : isDefault(first)) && leadsTo(module, from, path))
    .map(({ first, module }) => ({ line: first, reach: "file", module }));
}

/** The index files above `path` that pass its names on with `export *`. */
async function indexesPassingOn(files: TreeFiles, path: string): Promise<string[]> {
  const paths = [path];
  for (let folder = path; folder !== "."; ) {
    folder = posix.dirname(folder);
    for (const name of (await namesInTree(files.scratch, files.baseline, folder)).filter((each) =>
      INDEX_FILE.test(each),
    )) {
      const index = posix.join(folder, name);
      const starred = (await files.source(index))?.imports.filter((item) => item.name === "*") ?? [];
      if (starred.some(({ module }) => paths.some((each) => leadsTo(module, index, each)))) paths.push(index);
    }
  }
  return paths.slice(1);
}
