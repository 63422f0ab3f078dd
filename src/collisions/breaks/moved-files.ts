import { posix } from "node:path";
import type { Change } from "../../git/diffs.ts";
import { namesInTree } from "../../git/trees.ts";
import { type Break, rangesOf } from "./break.ts";
import { type ChangedFile, type Facts, isAdded, mergedPath } from "./facts.ts";
import { languageOf, modulePath } from "./languages.ts";
import { isOwnModule, leadsTo, modulesOf, namespaceIn } from "./modules.ts";
import { wordsIn } from "./removals.ts";
import type { Source } from "./source.ts";
import type { TreeFiles } from "./tree-files.ts";

interface Reference {
  readonly first: number;
  readonly last: number;
  /** Undefined where the file's path is written out. */
  readonly module?: string;
}

/** Files that `mover` moves or deletes and that lines added by `user` refer to. */
export async function movedFiles(mover: Facts, user: Facts): Promise<Break[]> {
  const breaks = new Map<string, Break>();
  for (const change of mover.files.changes) {
    if (!mover.files.lost(change.from) || user.files.lost(change.from)) continue;
    const isGo = languageOf(change.from) === "go";
    const name = isGo ? posix.dirname(change.from) : change.from;
    const stem = posix.basename(isGo ? name : modulePath(name));
    const [word = "", ...otherWords] = wordsIn(stem);
    for (const file of user.importedWords.get(word) ?? []) {
      const key = `${name}\0${file.change.path}`;
      if (breaks.has(key) || !otherWords.every((other) => user.importedWords.get(other)?.includes(file))) continue;
      if (mover.changed.get(file.change.from)?.change.status === "D") continue;
      const source = await user.files.source(file.change.path);
      const from = mergedPath(mover, file);
      const dangling = async (
        source: Source | undefined,
        files: TreeFiles,
        only?: ChangedFile,
      ): Promise<Reference[]> => {
        const found: Reference[] = [];
        for (const reference of source ? referencesTo(change, source) : []) {
          if (only && !isAdded(only, reference.first, reference.last)) continue;
          if (!(await isOwn(reference, change.from, user.files))) continue;
          if (!(await isAnswered(reference, from, change.from, stem, files))) found.push(reference);
        }
        return found;
      };
      const references = await dangling(source, mover.files, file);
      if (references.length === 0 || (await goesWithItsFolder(file, mover.files))) continue;
      if (isReplaced(references, from, user.files, change)) continue;
      const to = change.status === "R" ? (isGo ? posix.dirname(change.path) : change.path) : undefined;
      breaks.set(key, {
        kind: "name",
        name,
        parts: [
          { does: to ? "moves" : "deletes", to, path: change.path, lines: [] },
          { does: "uses", path: file.change.path, lines: rangesOf(references.map(({ first }) => first)) },
        ],
        standsIn: async ({ files }) => (await dangling(await files.source(from), files)).length > 0,
      });
    }
  }
  return [...breaks.values()];
}

function referencesTo({ from: file, status }: Change, source: Source): Reference[] {
  const imports = source.imports.flatMap((item) =>
    modulesOf(item, source.language)
      .filter((module) => leadsTo(module, source.path, file))
      .map((module) => ({ ...item, module })),
  );
  // A file that git no longer tracks may still be there, made by the build.
  if (imports.length > 0 || status !== "R" || !source.text.includes(posix.basename(file))) return imports;
  return source.text.split("\n").flatMap((line, index) => {
    const paths = line.includes(posix.basename(file)) ? (line.match(/[\w./@:$-]+/g) ?? []) : [];
    const isIt = (path: string): boolean =>
      path.includes("/") && [".", posix.dirname(source.path)].some((folder) => posix.join(folder, path) === file);
    return paths.some(isIt) ? [{ first: index + 1, last: index + 1 }] : [];
  });
}

/** Rules out a library's module whose path only ends like the file's, and a file that the user's side never had. */
async function isOwn({ module }: Reference, file: string, files: TreeFiles): Promise<boolean> {
  const language = languageOf(file);
  if (!(await namesInTree(files.scratch, files.baseline, posix.dirname(file))).includes(posix.basename(file)))
    return false;
  if (!module || module.startsWith(".")) return true;
  if (language === "go") return isOwnModule(module, file, await files.packagesOf(file));
  if (language === "python") {
    const root = modulePath(file).slice(0, -module.length) || ".";
    return !(await namesInTree(files.scratch, files.baseline, root.replace(/\/$/, ""))).includes("__init__.py");
  }
  return !hasNamespace(file, module) || (await files.packagesOf(file))[0] === posix.dirname(module);
}

/** Whether the reference finds some file in `files`, as after `a.js` became `a.ts` or `a/index.js`. */
async function isAnswered(
  { module }: Reference,
  from: string,
  file: string,
  stem: string,
  files: TreeFiles,
): Promise<boolean> {
  const paths = await files.pathsWith(stem);
  if (!module) return paths.includes(file);
  if (hasNamespace(file, module)) {
    // The folder does not matter here, and Kotlin's classes need no file of their own.
    for (const path of new Set([...paths.filter((path) => posix.parse(path).name === stem), files.pathOf(file)])) {
      const source = await files.source(path);
      if (source?.defines(stem) && namespaceIn(source.code) === posix.dirname(module)) return true;
    }
    return file.endsWith(".kt") && files.pathOf(file) === file;
  }
  // Python imports a folder even without an `__init__.py`.
  const packages = languageOf(file) === "python" ? paths.map((path) => `${posix.dirname(path)}/__init__.py`) : [];
  return [...paths, ...packages].some((path) => leadsTo(module, from, path));
}

function hasNamespace(file: string, module: string): boolean {
  return !module.startsWith(".") && (languageOf(file) === "jvm" || languageOf(file) === "php");
}

/** Git reports a new file in a folder that was moved, and its neighbours are the same after that. */
async function goesWithItsFolder({ change }: ChangedFile, files: TreeFiles): Promise<boolean> {
  const folder = posix.dirname(change.path);
  const wasMoved = files.changes.some(({ status, from }) => status === "R" && posix.dirname(from) === folder);
  return change.status === "A" && wasMoved && (await namesInTree(files.scratch, files.tree, folder)).length === 0;
}

/** Whether the user's side brings a file of its own that the references lead to. */
function isReplaced(references: Reference[], from: string, files: TreeFiles, moved: Change): boolean {
  const isNew = ({ status, path }: Change): boolean => (status === "A" || status === "R") && path !== moved.from;
  return references.every(
    ({ module }) => module && files.changes.some((change) => isNew(change) && leadsTo(module, from, change.path)),
  );
}
