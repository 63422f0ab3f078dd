import { posix } from "node:path";
import { mayExportItself } from "./exports.ts";
import { modulePath } from "./languages.ts";
import { leadsTo } from "./modules.ts";
import { wordsIn } from "./removals.ts";
import type { Source } from "./source.ts";
import type { TreeFiles } from "./tree-files.ts";
import type { Provided, Use } from "./uses.ts";

/** What lies behind more files than this counts as unread. */
const MAX_FILES_TO_READ = 200;
/** These describe the file beside them, and provide nothing when the code runs. */
const STUB = /\.(?:d\.[cm]?ts|pyi)$/;

/** The trees of the side that takes a name away and of the side that uses it. A merged tree is both. */
export type Sides = readonly [remover: TreeFiles, user: TreeFiles];

/** The uses in the file `from` whose import cannot get the name from any file but the one that lost it. */
export async function withoutOtherSource(
  sides: Sides,
  from: string,
  provided: Provided,
  uses: readonly Use[],
): Promise<Use[]> {
  if (provided.definition?.level === "member") return [...uses];
  const answered = new Set<string | undefined>();
  for (const [module, reach] of new Map(uses.map((use) => [use.module, use.reach]))) {
    if (module === undefined || reach === "folder") continue;
    for await (const source of filesBehind(sides, module, from)) {
      // With a wider reach, the project's own files are searched for the name anyway.
      if (source && (reach !== "file" || source.path === provided.path || !mayHave(source, provided.name))) continue;
      answered.add(module);
      break;
    }
  }
  return uses.filter(({ module }) => !answered.has(module));
}

function mayHave(source: Source, name: string): boolean {
  if (source.language === "js") return mayExportItself(source, name);
  return wordsIn(source.text).includes(name) || source.imports.some((item) => item.name === "*");
}

/**
 * Every file that an import can mean, and those that they pass on with `export *`. Undefined stands for what cannot be
 * read, such as a library.
 */
async function* filesBehind([remover, user]: Sides, module: string, from: string): AsyncGenerator<Source | undefined> {
  // A file that the user's side changes is read in both versions, since the merge has something of each.
  const versions = [
    ...(await remover.pathsWith("")).map((path) => ({ path, files: remover })),
    ...user.changes.flatMap(({ path, status }) => (status === "D" ? [] : { path, files: user })),
  ];
  const targetsOf = (specifier: string, importer: string): typeof versions => {
    const named = specifier.startsWith(".") ? posix.join(posix.dirname(importer), specifier) : specifier;
    const word = wordsIn(modulePath(named)).at(-1) ?? "";
    const targets = versions.filter(({ path }) => path.includes(word) && leadsTo(specifier, importer, path));
    return targets.every(({ path }) => STUB.test(path)) ? targets : targets.filter(({ path }) => !STUB.test(path));
  };
  const reached = new Set(targetsOf(module, from));
  for (const { path, files } of reached) {
    const source = reached.size > MAX_FILES_TO_READ ? undefined : await files.source(path);
    yield source;
    for (const item of source?.language === "js" ? source.imports : []) {
      if (item.name !== "*") continue;
      const targets = targetsOf(item.module, path);
      if (targets.length === 0) yield undefined;
      for (const target of targets) reached.add(target);
    }
  }
}
