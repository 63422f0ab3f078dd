import { posix } from "node:path";
import { namesInTree } from "../../git/trees.ts";
import { isCommonJs, lacksExport, mayHideExport } from "./exports.ts";
import { type ChangedFile, type Facts, isAdded } from "./facts.ts";
import { FILE_IS_MODULE, modulePath } from "./languages.ts";
import { rememberVerdict } from "./memory.ts";
import { type Removal, wordsIn } from "./removals.ts";
import type { Source } from "./source.ts";
import type { TreeFiles } from "./tree-files.ts";
import { isRelated, keeps, type Provided, type Use, usesIn } from "./uses.ts";

/** A name that one file lost, with new uses in another, before any third file is looked at. */
export interface Suspect {
  readonly removal: Removal;
  readonly user: ChangedFile;
  readonly provided: Provided;
  readonly uses: readonly Use[];
  /** Whether the using file has to do with the providing one. */
  readonly isRelated: boolean;
}

export async function suspectsOf(remover: Facts, user: Facts): Promise<Suspect[]> {
  const suspects: Suspect[] = [];
  for (const removal of remover.removals) {
    const home = removal.file.change;
    for (const file of user.addedWords.get(removal.name) ?? []) {
      if (!mayReach(remover, removal, user, file)) continue;
      const versions = [home, file.change, user.changed.get(home.from)?.change].map((change) => JSON.stringify(change));
      const key = ["suspect", removal.name, user.files.baseline, ...versions];
      const suspect = await rememberVerdict(user.files.scratch, key, () => examine(remover, removal, user, file));
      if (suspect) suspects.push(suspect);
    }
  }
  return suspects;
}

/** Avoids reading the files where the diffs already rule a use out. */
function mayReach(remover: Facts, { name, file: home, scope }: Removal, user: Facts, file: ChangedFile): boolean {
  if (file.language !== home.language) return false;
  // The merge drops the file, or stops at it.
  if (remover.changed.get(file.change.from)?.change.status === "D") return false;
  const isGlobal = scope !== "import" && file.language !== "go" && !FILE_IS_MODULE.includes(file.language);
  const definesAnew = ({ language, defined }: ChangedFile): boolean => language === file.language && defined.has(name);
  if (isGlobal && remover.addedWords.get(name)?.some(definesAnew)) return false;
  if (scope === "project" || file.change.from === home.change.from) return true;
  // What a file only imported, another can import from it.
  const stem = wordsIn(posix.basename(modulePath(home.change.from)))[0] ?? "";
  return scope === "import" && FILE_IS_MODULE.includes(file.language) && !!user.importedWords.get(stem)?.includes(file);
}

async function examine(remover: Facts, removal: Removal, user: Facts, file: ChangedFile): Promise<Suspect | undefined> {
  const { name } = removal;
  const { change } = removal.file;
  const source = await user.files.source(file.change.path);
  if (!source?.mentions(name).some(({ line }) => isAdded(file, line))) return undefined;
  const provided = await providedBy(user.files, user.files.pathOf(change.from), removal);
  if (!provided) return undefined;
  let uses = usesIn(source, provided).filter(({ line }) => isAdded(file, line));
  if (uses.length === 0) return undefined;

  const [before, after] = [await remover.files.sourceBefore(change), await remover.files.source(change.path)];
  if (!before || !provides(before, name) || (after && provides(after, name, provided))) return undefined;
  if (after && mayHideExport(after, name)) return undefined;
  const mayPassOn =
    !after || change.status === "R" || (await mayStillHave(remover.files, after, provided, source.path));
  if (mayPassOn) uses = uses.map((use) => (use.reach === "file" ? { ...use, reach: "project" } : use));
  if (!provided.definition) {
    // An import that the user's side adds itself comes along in the merge.
    const isOwn = source.imports.some(({ local, first, last }) => local === name && isAdded(file, first, last));
    uses = uses.filter(({ reach }) => reach === "file" && !(isOwn && source.path === provided.path));
  }
  return uses.length > 0 ? { removal, user: file, provided, uses, isRelated: isRelated(source, provided) } : undefined;
}

/** With `like`, a method does not stand in for a function of its name. */
export function provides(source: Source, name: string, like?: Provided): boolean {
  const levels = like && like.definition?.level !== "member" ? ["top"] : ["top", "member"];
  const isDefined = source.definitions.some(
    (definition) => definition.name === name && levels.includes(definition.level),
  );
  return isDefined || source.imports.some(({ local }) => local === name);
}

async function providedBy(files: TreeFiles, path: string, { name, renamedTo }: Removal): Promise<Provided | undefined> {
  const source = await files.source(path);
  if (!source || !provides(source, name)) return undefined;
  const definition = source.definitions.find((other) => other.name === name && other.level !== "local");
  // Without an override, the inherited method is called.
  const heading = definition && source.lines.slice(Math.max(0, definition.line - 2), definition.line).join(" ");
  const overrides = /\boverride\b/i.test(heading ?? "") || /^\/impl\b[^/]* for /.test(definition?.scope ?? "");
  if (overrides && !renamedTo) return undefined;
  const packages = await files.packagesOf(path);
  return { name, path, definition, isRenamed: !!definition && !!renamedTo, packages, isCommonJs: isCommonJs(source) };
}

/** An ES module exports only what an `export` names, so a parameter or a key of that name changes nothing. */
function isNotExported(source: Source, { name, definition }: Provided): boolean {
  return definition?.level === "top" && /^export /m.test(source.code) && lacksExport(source, name);
}

/** Whether a file could have a name that it neither defines nor imports in a way that is recognised. */
async function mayStillHave(files: TreeFiles, source: Source, provided: Provided, userPath: string): Promise<boolean> {
  const { name, definition } = provided;
  if (keeps(source, provided) && (userPath === provided.path || !isNotExported(source, provided))) return true;
  if (source.imports.some((item) => item.name === "*")) return true;
  if (/^def __getattr__|exports = require|\.\.\.require|\bObject\.assign\((module\.)?exports/m.test(source.code))
    return true;
  if (definition || FILE_IS_MODULE.includes(source.language)) return false;
  // A class of the same package needs no import.
  const neighbours = await namesInTree(files.scratch, files.tree, posix.dirname(source.path));
  return neighbours.some((neighbour) => neighbour.startsWith(`${name}.`));
}
