import { setImmediate as letOthersRun } from "node:timers/promises";
import { type Change, type Hunk, hunksOf, type Patches } from "../../git/diffs.ts";
import type { Scratch } from "../../git/scratch.ts";
import { patchesMatching } from "../../git/trees.ts";
import type { LineRange } from "../compare/regions.ts";
import { declarationOn } from "./declarations.ts";
import { globsOf, type Language, languageOf } from "./languages.ts";
import { numbersTaken, type Taken } from "./numbers.ts";
import { TreeFiles, type Trees } from "./tree-files.ts";

/** A changed file of code. */
export interface ChangedFile {
  readonly change: Change;
  readonly language: Language;
  readonly added: readonly LineRange[];
  /** Names that an added line seems to define. */
  readonly defined: ReadonlySet<string>;
}

/** A name that a removed line seems to define or import, and that no added line of the file has. */
export interface Removal {
  readonly name: string;
  readonly file: ChangedFile;
  /** The name on a line that took its place and is otherwise alike. */
  readonly renamedTo: string | undefined;
  /** The line in the changed file where it was. */
  readonly line: number;
}

/** What one side's diff suggests. Lines are judged alone here, so whole files must confirm it. */
export interface Facts {
  readonly files: TreeFiles;
  /** By the path in the baseline. */
  readonly changed: ReadonlyMap<string, ChangedFile>;
  readonly removals: readonly Removal[];
  /** For each word, the files whose added lines have it. */
  readonly addedWords: ReadonlyMap<string, readonly ChangedFile[]>;
  readonly numbers: ReadonlyMap<string, Taken>;
}

const IMPORT_LINE = /^\s*(?:import|from|(?:pub\S* )?use|export (?:type )?\{)\s|\brequire\(|^\t(?:\w+ )?"\S+"$/;
const FILES_BETWEEN_PAUSES = 50;

export function factsOf(scratch: Scratch, { baseline, tree }: Trees): Promise<Facts> {
  return scratch.memo(["facts", baseline, tree], async () => {
    const files = await TreeFiles.open(scratch, { baseline, tree });
    const globs = globsOf(files.changes.flatMap(({ path }) => languageOf(path) ?? []));
    const patches: Patches = globs.length > 0 ? await patchesMatching(scratch, baseline, tree, globs) : new Map();
    const changed = new Map<string, ChangedFile>();
    const removals: Removal[] = [];
    const addedWords = new Map<string, ChangedFile[]>();
    for (const change of files.changes) {
      const language = languageOf(change.path);
      if (!language) continue;
      const hunks = hunksOf(patches, change);
      const lines = hunks.flatMap(({ added }) => added);
      const file: ChangedFile = {
        change,
        language,
        added: hunks.map(({ newStart, added }) => [newStart + 1, newStart + added.length]),
        defined: new Set(lines.flatMap((line) => detached(declarationOn(line, language)?.name) ?? [])),
      };
      const words = new Set(wordsIn(lines.join("\n")));
      for (const word of words) {
        const known = addedWords.get(word);
        if (known) known.push(file);
        else addedWords.set(detached(word), [file]);
      }
      for (const removal of removalsIn(file, hunks)) removals.push(removal);
      changed.set(change.from, file);
      // The main line's diff can be long, and this process also answers hooks.
      if (changed.size % FILES_BETWEEN_PAUSES === 0) await letOthersRun();
    }
    return { files, changed, removals, addedWords, numbers: numbersTaken(files) };
  });
}

export function isAdded({ added }: ChangedFile, first: number, last = first): boolean {
  return added.some(([start, end]) => start <= end && start <= last && first <= end);
}

/** Where the merge puts a file that one side changes, given the facts of the `other`. */
export function mergedPath(other: Facts, { change }: ChangedFile): string {
  return change.status === "M" ? other.files.pathOf(change.path) : change.path;
}

export function wordsIn(text: string): string[] {
  return text.match(/\w+/g) ?? [];
}

/** A copy, since V8 would keep the whole diff in memory for as long as a piece of it. */
function detached<T extends string | undefined>(word: T): T {
  return word && word.length > 12 ? (Buffer.from(word).toString() as T) : word;
}

function removalsIn(file: ChangedFile, hunks: readonly Hunk[]): Iterable<Removal> {
  const removals = new Map<string, Removal>();
  const imported = new Set(
    hunks.flatMap(({ added }) => added.filter((line) => IMPORT_LINE.test(line)).flatMap(wordsIn)),
  );
  for (const { removed, added, newStart } of hunks) {
    for (const [offset, line] of removed.entries()) {
      const declared = declarationOn(line, file.language);
      const names = IMPORT_LINE.test(line) ? wordsIn(line) : declared ? [declared.name] : [];
      for (const name of names) {
        if (file.defined.has(name) || imported.has(name) || removals.get(name)?.renamedTo) continue;
        const successor = declared && successorOf(name, line, added, offset, file.language);
        removals.set(name, {
          name: detached(name),
          file,
          renamedTo: detached(successor?.name),
          line: successor ? newStart + successor.index + 1 : Math.max(1, newStart + Math.min(1, added.length)),
        });
      }
    }
  }
  return removals.values();
}

/** The added line, near the same place in the hunk, that differs from `line` by the name alone. */
function successorOf(
  name: string,
  line: string,
  added: readonly string[],
  offset: number,
  language: Language,
): { name: string; index: number } | undefined {
  const [start = "", end = ""] = line.split(new RegExp(`\\b${name}\\b`));
  for (let index = Math.max(0, offset - 5); index < Math.min(added.length, offset + 6); index++) {
    const other = added[index] as string;
    const successor = other.startsWith(start) && other.includes(end) && declarationOn(other, language);
    if (successor) return { name: successor.name, index };
  }
  return undefined;
}
