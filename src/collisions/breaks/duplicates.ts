import { readBlob } from "../../git/trees.ts";
import { type Break, definingPart } from "./break.ts";
import type { Definition } from "./definitions.ts";
import { type ChangedFile, type Facts, isAdded, mergedPath } from "./facts.ts";
import type { Language } from "./languages.ts";
import { wordsIn } from "./removals.ts";
import { Source } from "./source.ts";

const OVERLOADS: readonly Language[] = ["jvm", "c", "csharp", "swift", "elixir"];

/** Where importing a name twice is an error. */
const IMPORTS_ONCE: readonly Language[] = ["js", "rust", "go", "php"];

/** Marks that let several definitions share a name: conditions of the build, overloads and accessors. */
const MAY_REPEAT =
  /#\[cfg|@(?:\w+\.)*(?:overload|setter|getter|deleter|register|dispatch)\b|\b(?:partial|extern|declare|template)\b|# *undef/;

/** Names that both sides newly define in one scope of one file. `merge` gives git's merge of the two. */
export async function duplicates(ours: Facts, theirs: Facts, merge: () => Promise<string>): Promise<Break[]> {
  const breaks: Break[] = [];
  for (const [oldPath, ourFile] of ours.changed) {
    const theirFile = theirs.changed.get(oldPath);
    // Two new files of one name are a conflict already, or the same.
    if (!theirFile || ourFile.change.status === "A") continue;
    const path = mergedPath(theirs, ourFile);
    const withImports = mayAddImport(ours, ourFile) && mayAddImport(theirs, theirFile);
    const theirNames = await namesAdded(theirs, theirFile, withImports);
    for (const name of await namesAdded(ours, ourFile, withImports)) {
      if (!theirNames.has(name)) continue;
      const theirNew = await newDefinitions(theirs, theirFile, name);
      for (const [key, ourLine] of await newDefinitions(ours, ourFile, name)) {
        const theirLine = theirNew.get(key);
        if (!theirLine) continue;
        const merged = await readBlob(ours.files.scratch, `${await merge()}:${path}`);
        // Where both made the same change, the merge has no more definitions than one side.
        const usual = linesOf(await ours.files.source(ourFile.change.path), name, key).length;
        const isDoubled = (source: Source | undefined): boolean => hasMore(source, name, key, usual);
        if (!merged || !isDoubled(new Source(path, ourFile.language, merged))) continue;
        breaks.push({
          kind: "name",
          name,
          parts: [definingPart(ourFile, ourLine), definingPart(theirFile, theirLine)],
          standsIn: async ({ files }) => isDoubled(await files.source(path)),
        });
      }
    }
  }
  return breaks;
}

function mayAddImport({ importedWords }: Facts, file: ChangedFile): boolean {
  return IMPORTS_ONCE.includes(file.language) && [...importedWords.values()].some((files) => files.includes(file));
}

/** The names that a file's added lines seem to define. Those that they import need the whole file. */
async function namesAdded({ files }: Facts, file: ChangedFile, withImports: boolean): Promise<ReadonlySet<string>> {
  const imports = withImports ? importsOf(await files.source(file.change.path)) : [];
  return new Set([...file.defined, ...imports.flatMap(({ local, line }) => (isAdded(file, line) ? local : []))]);
}

/** Each name that the whole file imports whatever the build, with where it comes from and the line that names it. */
function importsOf(source: Source | undefined): { local: string; origin: string; line: number }[] {
  // A component's file can have several scripts, each with imports of its own.
  if (!source || !IMPORTS_ONCE.includes(source.language) || /\.(?:vue|svelte|astro)$/.test(source.path)) return [];
  const { imports, language, lines } = source;
  // Further down, Go's `return "ok"` looks like a line of an import list.
  const bodyAt = lines.findIndex((line) => /^(?:func|type|var|const)\b/.test(line));
  const isTop = (line: number): boolean =>
    language === "go" ? bodyAt < 0 || line <= bodyAt : /^(?:import|(?:pub\S* )?use) /.test(lines[line - 1] as string);
  return imports.flatMap(({ module, name, local, first, last }) => {
    if (!local || !/^\w+$/.test(local) || !isTop(first) || /^#\[cfg/.test(lines[first - 2] ?? "")) return [];
    const offset = lines.slice(first - 1, last).findIndex((line) => wordsIn(line).includes(local));
    return { local, origin: `${module} ${name}`, line: first + Math.max(offset, 0) };
  });
}

/** The line of each added definition of `name` that the baseline does not have, by its key. */
async function newDefinitions({ files }: Facts, file: ChangedFile, name: string): Promise<Map<string, number>> {
  const added = keyed(await files.source(file.change.path), name).filter(([, line]) => isAdded(file, line));
  if (added.length === 0) return new Map();
  const old = new Map(keyed(await files.sourceBefore(file.change), name));
  return new Map(added.filter(([key]) => !old.has(key)));
}

/** Two within one pair of conflict markers are reported as that conflict. */
function hasMore(source: Source | undefined, name: string, key: string, usual: number): boolean {
  const lines = linesOf(source, name, key);
  const markers = source?.lines.slice(lines[0], lines.at(-1)).filter((line) => /^(<{7}|={7}|>{7})/.test(line));
  return lines.length > usual && markers?.join() !== "=======";
}

function linesOf(source: Source | undefined, name: string, key: string): number[] {
  return keyed(source, name).flatMap(([other, line]) => (other === key ? [line] : []));
}

/** The lines that define `name`, each with a key that is equal for definitions that cannot stand together. */
function keyed(source: Source | undefined, name: string): [key: string, line: number][] {
  if (!source || name === "_" || (name === "init" && source.language === "go")) return [];
  // Only the very same import counts, since namesakes from two places may be a type and a value.
  const imported = importsOf(source).flatMap(({ local, origin, line }): [string, number][] =>
    local === name ? [[`import ${origin}`, line]] : [],
  );
  const defined = source.definitions.flatMap((definition): [string, number][] => {
    const { kind, level, line, scope } = definition;
    if (definition.name !== name || level === "local" || kind === "namespace") return [];
    if (mayRepeat(source, definition)) return [];
    const heading = source.lines.slice(line - 1, line + 20).join(" ");
    const accessor = /\b(get|set|static) +(?:async +)?\w+\(/.exec(source.lines[line - 1] as string)?.[1];
    const signature =
      OVERLOADS.includes(source.language) && !source.path.endsWith(".c") && kind === "function"
        ? signatureOf(heading, source)
        : "";
    // Ruby's `valid?` and `save!` are names of their own.
    const suffix = source.language === "ruby" ? new RegExp(`\\b${name}([?!=]?)`).exec(heading)?.[1] : "";
    const space = kind === "type" && source.language !== "go" && source.language !== "python" ? "type" : "";
    const isField = kind === "field" && (OVERLOADS.includes(source.language) || source.language === "rust");
    const key = [
      scope,
      space,
      isField,
      source.language === "js" && accessor,
      suffix,
      signature,
      conditionOf(source, line),
    ];
    return [[key.join(" "), line]];
  });
  return [...imported, ...defined];
}

function mayRepeat({ lines, language }: Source, { kind, line, level, name }: Definition): boolean {
  const code = lines[line - 1] as string;
  let start = line - 1;
  while (/^\s*(@|#\[|# *undef|template\b)/.test(lines[start - 1] ?? "")) start--;
  if (MAY_REPEAT.test(lines.slice(start, line).join(" "))) return true;
  // The signature of an overload.
  if (language === "js" && kind !== "value" && /^[^=]*\([^{]*$/.test(code) && !/[(,]\s*$/.test(code)) return true;
  if (kind === "type") return language === "ruby";
  // A variable of a script can be set any number of times. A constant is written in capitals.
  const isAssignment = kind === "field" && /^\s*\w+ *(:[^=]*)?=/.test(code);
  return isAssignment && level === "top" && language !== "go" && (language === "shell" || name !== name.toUpperCase());
}

/** The parameters, without their names where those do not tell overloads apart. */
function signatureOf(heading: string, { language }: Source): string {
  const [, list = "", rest = ""] = /\(([^{]*)\)([^{;=]*)/.exec(heading.replace(/[{;].*/, "")) ?? [];
  if (language === "swift" || language === "elixir") return (list + rest.replace(/\bdo\b.*/, "")).replace(/\s/g, "");
  const types = list.split(",").map((parameter) => parameter.replace(/^\s*\w+\s*:(?!:)|(?<=\S[ *&]+)\w+\s*$/, ""));
  return (types.join() + (/\bconst\b/.exec(rest) ?? "")).replace(/\s/g, "");
}

/** The preprocessor's conditions around a line. */
function conditionOf({ lines }: Source, line: number): string {
  const open: string[] = [];
  for (const code of lines.slice(0, line)) {
    const directive = /^\s*# *(if|el|endif)/.exec(code)?.[1];
    if (directive === "if") open.push(code.trim());
    else if (directive === "el") open.push(`${open.pop()} ${code.trim()}`);
    else if (directive) open.pop();
  }
  return open.join();
}
