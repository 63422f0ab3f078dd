import { posix } from "node:path";
import { filesWithWords } from "../../git/trees.ts";
import { type Break, rangesOf, removingPart } from "./break.ts";
import { isDistinctive } from "./declarations.ts";
import { type Facts, mergedPath } from "./facts.ts";
import { globsOf, languageOf } from "./languages.ts";
import { withoutOtherSource } from "./other-sources.ts";
import { provides, type Suspect, suspectsOf } from "./suspects.ts";
import { keeps, usesIn } from "./uses.ts";

/** A name that so many files still contain is not gone. */
const MAX_FILES_TO_READ = 30;

/** Names that `remover` takes away and that lines added by `user` rely on. */
export async function removedNames(remover: Facts, user: Facts): Promise<Break[]> {
  const suspects = await suspectsOf(remover, user);
  const unsure = suspects.filter(({ uses }) => uses.every(({ reach }) => reach !== "file"));
  const names = [...new Set(unsure.map(({ removal }) => removal.name))].sort();
  const globs = globsOf(unsure.map(({ user }) => user.language));
  const { scratch, baseline } = remover.files;
  const holders = names.length > 0 ? await filesWithWords(scratch, baseline, names, globs) : undefined;

  const breaks = new Map<string, Break>();
  // Where a name is both defined and passed on by an index file, the definition is the one to report.
  suspects.sort((a, b) => Number(!a.provided.definition) - Number(!b.provided.definition));
  for (const suspect of suspects) {
    const { removal, user: file, provided } = suspect;
    const { name } = removal;
    const key = `${name} ${file.change.path}`;
    if (breaks.has(key)) continue;
    if (unsure.includes(suspect) && !(await isGone(suspect, remover, user, holders?.get(name) ?? []))) continue;
    const uses = await withoutOtherSource([remover.files, user.files], file.change.path, provided, suspect.uses);
    if (uses.length === 0) continue;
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
  for (const { change, defined } of user.addedWords.get(name) ?? []) {
    if (!defined.has(name) || !isInReach(change.path) || change.path === suspect.provided.path) continue;
    if ((await user.files.source(change.path))?.defines(name)) return false;
  }
  return true;
}

async function isStillMissing({ removal, provided }: Suspect, userPath: string, merged: Facts): Promise<boolean> {
  const { name, file } = removal;
  const [home, source] = [await merged.files.source(file.change.path), await merged.files.source(userPath)];
  if (!source || (home && provides(home, name, provided))) return false;
  const uses = await withoutOtherSource([merged.files, merged.files], userPath, provided, usesIn(source, provided));
  if (uses.length === 0 || uses.some(({ reach }) => reach === "file")) return uses.length > 0;
  if (!provided.definition) return false;
  return !merged.addedWords.get(name)?.some(({ language, defined }) => language === file.language && defined.has(name));
}
