import { posix } from "node:path";
import { readBlob } from "../../git/trees.ts";
import { type Break, definingPart } from "./break.ts";
import type { Definition } from "./definitions.ts";
import { type ChangedFile, type Facts, isAdded, mergedPath } from "./facts.ts";
import { Source } from "./source.ts";

/** `init` and `_` may repeat, and a folder of scripts has a `main` in each. */
const MAY_REPEAT = ["_", "init", "main"];
const SYSTEMS =
  "aix android darwin dragonfly freebsd hurd illumos ios js linux nacl netbsd openbsd plan9 solaris wasip1 windows zos";
const PROCESSORS = String.raw`386 amd64\w* arm arm64 loong64 mips\w* ppc\w* riscv\w* s390x? sparc\w* wasm`;
/** As in `open_linux_test.go`. */
const PLATFORM = new RegExp(
  String.raw`((?:_(?:${`${SYSTEMS} ${PROCESSORS}`.replaceAll(" ", "|")})){1,2})(?:_test)?\.go$`,
);

/** Names that both sides newly define in two files of one Go package. `merge` gives git's merge of the two. */
export async function packageDuplicates(ours: Facts, theirs: Facts, merge: () => Promise<string>): Promise<Break[]> {
  const breaks: Break[] = [];
  for (const ourFile of ours.changed.values()) {
    if (ourFile.language !== "go") continue;
    for (const name of ourFile.outermost) {
      for (const theirFile of theirs.addedWords.get(name) ?? []) {
        const [ourPath, theirPath] = [mergedPath(theirs, ourFile), mergedPath(ours, theirFile)];
        const isBeside = ourPath !== theirPath && posix.dirname(ourPath) === posix.dirname(theirPath);
        if (!isBeside || theirFile.language !== "go" || !theirFile.outermost.has(name)) continue;
        const theirNew = await newDefinitions(theirs, theirFile, name);
        for (const { scope, line } of await newDefinitions(ours, ourFile, name)) {
          const other = theirNew.find((definition) => definition.scope === scope);
          if (!other) continue;
          const isDoubled = async (read: (path: string) => Promise<Source | undefined>): Promise<boolean> => {
            const [first, second] = [await read(ourPath), await read(theirPath)];
            const defines = (source?: Source): boolean =>
              definitionsOf(source, name).some((each) => each.scope === scope);
            return !!first && !!second && defines(first) && defines(second) && areBuiltTogether(first, second);
          };
          const inMerge = async (path: string): Promise<Source> =>
            new Source(path, "go", (await readBlob(ours.files.scratch, `${await merge()}:${path}`)) ?? "");
          if (!(await isDoubled(inMerge))) continue;
          breaks.push({
            kind: "name",
            name,
            parts: [definingPart(ourFile, line), definingPart(theirFile, other.line)],
            standsIn: ({ files }) => isDoubled((path) => files.source(path)),
          });
        }
      }
    }
  }
  return breaks;
}

/** Those that the whole package sees: not a struct's fields, nor a function's variables. */
function definitionsOf(source: Source | undefined, name: string): Definition[] {
  if (!source || MAY_REPEAT.includes(name)) return [];
  return source.definitions.filter((each) => each.name === name && (each.level === "top" || !!each.receiver));
}

async function newDefinitions({ files }: Facts, file: ChangedFile, name: string): Promise<Definition[]> {
  const added = definitionsOf(await files.source(file.change.path), name).filter(({ line }) => isAdded(file, line));
  if (added.length === 0 || file.change.status === "A") return added;
  const old = definitionsOf(await files.sourceBefore(file.change), name);
  return added.filter(({ scope }) => !old.some((each) => each.scope === scope));
}

function areBuiltTogether(first: Source, second: Source): boolean {
  const build = buildOf(first);
  return build !== undefined && build === buildOf(second) && !(isProgram(first) && isProgram(second));
}

/** Two of these in one folder are scripts, each run by its file's name. */
function isProgram({ code }: Source): boolean {
  return /^package +main\b/m.test(code) && /^func +main\(/m.test(code);
}

/** A file's package and the conditions of its build. Undefined if Go passes over it. */
function buildOf({ path, code, content }: Source): string | undefined {
  const clause = /^package +(\w+)/m.exec(code);
  const conditions = content.slice(0, clause?.index).match(/^\/\/(?:go:| *\+)build .*/gm) ?? [];
  if (!clause || /(?:^|\/)[_.][^/]*$/.test(path) || /\bignore\b/.test(conditions.join())) return undefined;
  return [clause[1], PLATFORM.exec(path)?.[1], ...conditions].join(" ");
}
