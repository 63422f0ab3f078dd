import { setImmediate as letOthersRun } from "node:timers/promises";
import { type Change, hunksOf, type Patches } from "../../git/diffs.ts";
import type { Scratch } from "../../git/scratch.ts";
import { patchesMatching } from "../../git/trees.ts";
import type { LineRange } from "../compare/regions.ts";
import { declarationOn } from "./declarations.ts";
import { globsOf, type Language, languageOf } from "./languages.ts";
import { remember } from "./memory.ts";
import { numbersTaken, type Taken } from "./numbers.ts";
import { detached, type Removal, removalsIn, unexportedIn, wordsIn } from "./removals.ts";
import { TreeFiles, type Trees } from "./tree-files.ts";

/** A changed file of code. */
export interface ChangedFile {
  readonly change: Change;
  readonly language: Language;
  readonly added: readonly LineRange[];
  /** Names that an added line seems to define. */
  readonly defined: ReadonlySet<string>;
  /** In Go, those of them that the whole package may see. */
  readonly outermost: ReadonlySet<string>;
  /** Words that a removed line seems to export, each with the line in the changed file where that was. */
  readonly unexported: ReadonlyMap<string, number>;
}

/** What one side's diff suggests. Lines are judged alone here, so whole files must confirm it. */
export interface Facts {
  readonly files: TreeFiles;
  /** By the path in the baseline. */
  readonly changed: ReadonlyMap<string, ChangedFile>;
  readonly removals: readonly Removal[];
  /** For each word, the files whose added lines have it. */
  readonly addedWords: ReadonlyMap<string, readonly ChangedFile[]>;
  /** The same for the lines that may refer to another file. */
  readonly importedWords: ReadonlyMap<string, readonly ChangedFile[]>;
  /** Roughly, in memory. */
  readonly bytes: number;
  readonly numbers: ReadonlyMap<string, Taken>;
}

/** A line that may name a module or a path, or is one of an import's list. */
const MAY_IMPORT =
  /\b(?:import|include|require\w*|autoload|use|from|mod|crate|super|part)\b|\w\/\w|\.\/|^\s*[\w:{} ]+,\s*$|^\t"/;
/** A declaration, or what may be one of a group, as in `const (`. The commonest statements would cost needless reads. */
const GO_OUTERMOST =
  /^(?:func|type|var|const) |^\t(?:[A-Z]|(?!(?:err|var|const|if|for) )[a-z]\w*(?: +[\w.]+)? +=(?!=))/;
const FEW_FILES = 50;
const BYTES_PER_WORD = 60;
const FILES_BETWEEN_PAUSES = 50;

export function factsOf(scratch: Scratch, { baseline, tree }: Trees): Promise<Facts> {
  return remember(scratch, ["facts", baseline, tree], async () => {
    const files = await TreeFiles.open(scratch, { baseline, tree });
    const globs = globsOf(files.changes.flatMap(({ path }) => languageOf(path) ?? []));
    // The whole of a small change is wanted for warnings too, and git then makes it once.
    const only = files.changes.length > FEW_FILES ? globs : [];
    const patches: Patches = globs.length > 0 ? await patchesMatching(scratch, baseline, tree, only) : new Map();
    const changed = new Map<string, ChangedFile>();
    const removals: Removal[] = [];
    const addedWords = new Map<string, ChangedFile[]>();
    const importedWords = new Map<string, ChangedFile[]>();
    let bytes = 0;
    for (const change of files.changes) {
      const language = languageOf(change.path);
      if (!language) continue;
      const hunks = hunksOf(patches, change);
      const lines = hunks.flatMap(({ added }) => added);
      const definedOn = (some: string[]): Set<string> =>
        new Set(some.flatMap((line) => declarationOn(line, language)?.name ?? []).map(detached));
      const file: ChangedFile = {
        change,
        language,
        added: hunks.map(({ newStart, added }) => [newStart + 1, newStart + added.length]),
        defined: definedOn(lines),
        outermost: definedOn(language === "go" ? lines.filter((line) => GO_OUTERMOST.test(line)) : []),
        unexported: change.status === "M" ? unexportedIn(hunks, language) : new Map(),
      };
      bytes += BYTES_PER_WORD * addTo(addedWords, lines, file);
      addTo(
        importedWords,
        lines.filter((line) => MAY_IMPORT.test(line)),
        file,
      );
      for (const removal of removalsIn(file, hunks)) removals.push(removal);
      changed.set(change.from, file);
      // The main line's diff can be long, and this process also answers hooks.
      if (changed.size % FILES_BETWEEN_PAUSES === 0) await letOthersRun();
    }
    return { files, changed, removals, addedWords, importedWords, bytes, numbers: numbersTaken(files) };
  });
}

export function isAdded({ added }: ChangedFile, first: number, last = first): boolean {
  return added.some(([start, end]) => start <= end && start <= last && first <= end);
}

/** Where the merge puts a file that one side changes, given the facts of the `other`. */
export function mergedPath(other: Facts, { change }: ChangedFile): string {
  return change.status === "M" ? other.files.pathOf(change.path) : change.path;
}

function addTo(index: Map<string, ChangedFile[]>, lines: readonly string[], file: ChangedFile): number {
  const words = new Set(wordsIn(lines.join("\n")));
  for (const word of words) {
    const known = index.get(word);
    if (known) known.push(file);
    else index.set(detached(word), [file]);
  }
  return words.size;
}
