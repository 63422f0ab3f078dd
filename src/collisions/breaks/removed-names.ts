import { posix } from "node:path";
import { filesWithWords, namesInTree } from "../../git/trees.ts";
import { type Break, rangesOf, removingPart } from "./break.ts";
import { type ChangedFile, type Facts, isAdded, mergedPath, type Removal } from "./facts.ts";
import { FILE_IS_MODULE, globsOf, languageOf } from "./languages.ts";
import type { Source } from "./source.ts";
import type { TreeFiles } from "./tree-files.ts";
import { isDistinctive, isRelated, keeps, type Provided, type Use, usesIn } from "./uses.ts";

interface Suspect {
  readonly removal: Removal;
  readonly user: ChangedFile;
  readonly provided: Provided;
  readonly uses: readonly Use[];
  /** Whether the using file has to do with the providing one. */
  readonly isRelated: boolean;
}

/** A name that so many files still contain is not gone. */
const MAX_FILES_TO_READ = 30;

/** Names that `remover` takes away and that lines added by `user` rely on. */
export async function removedNames(remover: Facts, user: Facts): Promise<Break[]> {
  const suspects: Suspect[] = [];
  for (const removal of remover.removals) {
    for (const file of user.addedWords.get(removal.name) ?? []) {
      const suspect = file.language === removal.file.language && (await examine(remover, removal, user, file));
      if (suspect) suspects.push(suspect);
    }
  }
  const unsure = suspects.filter(({ uses }) => uses.every(({ reach }) => reach !== "file"));
  const names = [...new Set(unsure.map(({ removal }) => removal.name))].sort();
  const globs = globsOf(unsure.map(({ user }) => user.language));
  const { scratch, baseline } = remover.files;
  const holders = names.length > 0 ? await filesWithWords(scratch, baseline, names, globs) : undefined;

  const breaks = new Map<string, Break>();
  // Where a name is both defined and passed on by an index file, the definition is the one to report.
  suspects.sort((a, b) => Number(!a.provided.definition) - Number(!b.provided.definition));
  for (const suspect of suspects) {
    const { removal, user: file, uses } = suspect;
    const { name } = removal;
    const key = `${name} ${file.change.path}`;
    if (breaks.has(key)) continue;
    if (unsure.includes(suspect) && !(await isGone(suspect, remover, user, holders?.get(name) ?? []))) continue;
    breaks.set(key, {
      kind: "name",
      name,
      parts: [
        removingPart(removal),
        { does: "uses", path: file.change.path, lines: rangesOf(uses.map((use) => use.line)) },
      ],
      standsIn: (merged) => isStillMissing(suspect, mergedPath(remover, file), merged),
    });
  }
  return [...breaks.values()];
}

async function examine(remover: Facts, removal: Removal, user: Facts, file: ChangedFile): Promise<Suspect | undefined> {
  const { name } = removal;
  const { change } = removal.file;
  // The merge drops the file, or stops at it.
  if (remover.changed.get(file.change.from)?.change.status === "D") return undefined;
  const source = await user.files.source(file.change.path);
  if (!source?.mentions(name).some(({ line }) => isAdded(file, line))) return undefined;
  const provided = await providedBy(user.files, user.files.pathOf(change.from), removal);
  if (!provided) return undefined;
  let uses = usesIn(source, provided).filter(({ line }) => isAdded(file, line));
  if (uses.length === 0) return undefined;

  const [before, after] = [await remover.files.sourceBefore(change), await remover.files.source(change.path)];
  if (!before || !provides(before, name) || (after && provides(after, name, provided))) return undefined;
  const mayPassOn = !after || change.status === "R" || (await mayStillHave(remover.files, after, provided));
  if (mayPassOn) uses = uses.map((use) => (use.reach === "file" ? { ...use, reach: "project" } : use));
  if (!provided.definition) {
    // An import that the user's side adds itself comes along in the merge.
    const isOwn = source.imports.some(({ local, first, last }) => local === name && isAdded(file, first, last));
    uses = uses.filter(({ reach }) => reach === "file" && !(isOwn && source.path === provided.path));
  }
  return uses.length > 0 ? { removal, user: file, provided, uses, isRelated: isRelated(source, provided) } : undefined;
}

/** With `like`, a method does not stand in for a function of its name. */
function provides(source: Source, name: string, like?: Provided): boolean {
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
  return { name, path, definition, packages: await files.packagesOf(path) };
}

/** Whether a file could have a name that it neither defines nor imports in a way that is recognised. */
async function mayStillHave(files: TreeFiles, source: Source, provided: Provided): Promise<boolean> {
  const { name, definition } = provided;
  if (keeps(source, provided)) return true;
  if (source.imports.some((item) => item.name === "*")) return true;
  if (/^def __getattr__|exports = require|\.\.\.require|\bObject\.assign\((module\.)?exports/m.test(source.code))
    return true;
  if (definition || FILE_IS_MODULE.includes(source.language)) return false;
  // A class of the same package needs no import.
  const neighbours = await namesInTree(files.scratch, files.tree, posix.dirname(source.path));
  return neighbours.some((neighbour) => neighbour.startsWith(`${name}.`));
}

/** Whether no code that the use could mean is left. `holders` are the files of the baseline that contain the name. */
async function isGone(suspect: Suspect, remover: Facts, user: Facts, holders: Iterable<string>): Promise<boolean> {
  const { name, file, renamedTo } = suspect.removal;
  const folder = suspect.uses.some(({ reach }) => reach === "folder") ? posix.dirname(file.change.from) : undefined;
  const isInReach = (path: string): boolean =>
    languageOf(path) === file.language && (folder === undefined || posix.dirname(path) === folder);
  const addersOf = ({ addedWords }: Facts): string[] => addedWords.get(name)?.map(({ change }) => change.path) ?? [];

  const left = new Set([...[...holders].map((path) => remover.files.pathOf(path)), ...addersOf(remover)]);
  // A rename that is under way has uses left to change. Go has no source for a name but the files of its folder.
  const isUnmistakable = isDistinctive(name) && (suspect.provided.definition?.level !== "member" || suspect.isRelated);
  const mayHaveUsesLeft = folder !== undefined || (renamedTo !== undefined && isUnmistakable);
  const untouched = [...left].filter((path) => isInReach(path) && !remover.changed.has(path));
  if (untouched.length > MAX_FILES_TO_READ) return false;
  for (const path of [...left].filter(isInReach)) {
    const source = await remover.files.source(path);
    if (source && keeps(source, suspect.provided, mayHaveUsesLeft && !addersOf(remover).includes(path))) return false;
  }
  for (const path of addersOf(user).filter((path) => isInReach(path) && path !== suspect.provided.path)) {
    if ((await user.files.source(path))?.defines(name)) return false;
  }
  return true;
}

async function isStillMissing({ removal, provided }: Suspect, userPath: string, merged: Facts): Promise<boolean> {
  const { name, file } = removal;
  const [home, source] = [await merged.files.source(file.change.path), await merged.files.source(userPath)];
  if (!source || (home && provides(home, name, provided))) return false;
  const uses = usesIn(source, provided);
  if (uses.length === 0 || uses.some(({ reach }) => reach === "file")) return uses.length > 0;
  if (!provided.definition) return false;
  return !merged.addedWords.get(name)?.some(({ language, defined }) => language === file.language && defined.has(name));
}
