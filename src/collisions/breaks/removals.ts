import type { Hunk } from "../../git/diffs.ts";
import { type Declaration, declarationOn, isDistinctive } from "./declarations.ts";
import type { ChangedFile } from "./facts.ts";
import type { Language } from "./languages.ts";

/** A name that a removed line seems to define or import, and that no added line of the file does. */
export interface Removal {
  readonly name: string;
  readonly file: ChangedFile;
  /** `project`: other files may use it. `file`: it looks like a variable. */
  readonly scope: "project" | "file" | "import";
  /** The name on a line that took its place and is otherwise alike. */
  readonly renamedTo: string | undefined;
  /** The line in the changed file where it was. */
  readonly line: number;
}

const IMPORT_LINE = /^\s*(?:import|from|(?:pub\S* )?use|export (?:type )?\{)\s|= require\(|^\t(?:\w+ )?"\S+"\r?$/;
const IMPORT_WORD = /^(?:import|from|use|as|type|export|const|var|let|require|pub|crate|static|self|super)$/;
/** A statement that exports, or a line of its list. */
const MAY_EXPORT = /^(?:export|pub|(?:module\.)?exports)\b|^(?:\t| {2,4})(?:type )?\w+(?:(?: as|:) \w+)?,?\s*$/;
const NEARBY_LINES = 50;

export function removalsIn(file: ChangedFile, hunks: readonly Hunk[]): Iterable<Removal> {
  const removals = new Map<string, Removal>();
  const imported = new Set(hunks.flatMap(({ added }) => added.flatMap(importedOn)));
  for (const hunk of hunks) {
    const { removed, added, newStart } = hunk;
    for (const [offset, line] of removed.entries()) {
      const declared = IMPORT_LINE.test(line) ? undefined : declarationOn(line, file.language);
      const scope = declared ? scopeOf(declared, line, file.language) : "import";
      for (const name of declared ? [declared.name] : importedOn(line)) {
        const known = removals.get(name);
        if (imported.has(name) || (file.defined.has(name) && !isOnlyMemberNow(declared, hunks, file.language)))
          continue;
        if (known && (scope !== "project" || (known.scope === "project" && known.renamedTo))) continue;
        const successor = declared && successorOf(name, line, added, offset, file.language);
        removals.set(name, {
          name: detached(name),
          file,
          scope,
          renamedTo: successor && detached(successor.name),
          line: successor ? newStart + successor.index + 1 : placeOf(hunk),
        });
      }
    }
  }
  return removals.values();
}

/** The line in the changed file where a hunk's removed lines were. */
function placeOf({ newStart, added }: Hunk): number {
  return Math.max(1, newStart + Math.min(1, added.length));
}

/** The words that removed lines seem to export and added lines do not, each with its line in the changed file. */
export function unexportedIn(hunks: readonly Hunk[], language: Language): Map<string, number> {
  const lines = new Map<string, number>();
  if (language !== "js" && language !== "rust") return lines;
  const exportedOn = (line: string): string[] => {
    if (/^export default\b/.test(line)) return ["default"];
    const declared = /^(?:export|pub)\b/.test(line) && declarationOn(line, language);
    return declared ? [declared.name] : MAY_EXPORT.test(line) ? wordsIn(line) : [];
  };
  for (const hunk of hunks) {
    // An added line of a list may as well be an import's.
    const kept = new Set(hunk.added.filter((line) => !/^\s/.test(line)).flatMap(exportedOn));
    for (const name of hunk.removed.flatMap(exportedOn).filter((each) => !kept.has(each))) {
      const offset = hunk.added.slice(0, NEARBY_LINES).findIndex((line) => line.includes(name));
      lines.set(detached(name), placeOf(hunk) + Math.max(0, offset));
    }
  }
  return lines;
}

/** An enum's variant or a field does not stand in for the type of its name. */
function isOnlyMemberNow(removed: Declaration | undefined, hunks: readonly Hunk[], language: Language): boolean {
  if (removed?.kind !== "type") return false;
  return hunks.every(({ added }) =>
    added.every((line) => {
      const declared = line.includes(removed.name) ? declarationOn(line, language) : undefined;
      return declared?.name !== removed.name || (declared.kind === "field" && /^\s/.test(line));
    }),
  );
}

export function wordsIn(text: string): string[] {
  return text.match(/\w+/g) ?? [];
}

/** A copy, since V8 would keep the whole diff in memory for as long as a long piece of it. */
export function detached(word: string): string {
  return word.length > 12 ? Buffer.from(word).toString() : word;
}

function importedOn(line: string): string[] {
  return IMPORT_LINE.test(line) ? wordsIn(line).filter((word) => !IMPORT_WORD.test(word)) : [];
}

function scopeOf({ kind, name }: Declaration, line: string, language: Language): Removal["scope"] {
  if (
    (kind !== "value" && kind !== "field") ||
    /^(?:\S|\s*(?:pub|public|protected|static|export|attr_\w+)\b)/.test(line)
  ) {
    return "project";
  }
  // One of a list, which may be an import's.
  if (/^\s*[a-z]+,?\s*$/.test(line)) return "import";
  const isVariable = kind === "value" && (language === "js" || /^\s*let /.test(line)) && language !== "swift";
  return !isVariable && (isDistinctive(name) || /^[A-Z]/.test(name) || line.trimEnd().endsWith("("))
    ? "project"
    : "file";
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
