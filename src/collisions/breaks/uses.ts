import { posix } from "node:path";
import { isLabel, qualifierOf, shadowing } from "./bindings.ts";
import { isDistinctive } from "./declarations.ts";
import type { Definition } from "./definitions.ts";
import type { Import } from "./imports.ts";
import { FILE_IS_MODULE, IMPLICIT_RECEIVER, modulePath } from "./languages.ts";
import { isOwnModule, leadsTo, modulesOf } from "./modules.ts";
import type { Mention, Source } from "./source.ts";

/** A name as one file provides it. */
export interface Provided {
  readonly name: string;
  readonly path: string;
  /** Undefined where the file only imports the name. */
  readonly definition: Definition | undefined;
  /** Whether the other side gives the definition a new name, rather than removing it. */
  readonly isRenamed: boolean;
  /** The names of the file's package. */
  readonly packages: readonly string[];
  /** Whether a default import of the file has the file's names as its members. */
  readonly isCommonJs: boolean;
}

export interface Use {
  readonly line: number;
  /**
   * Where the code looks for the name. With `file` or `folder` it can mean nothing else. With `project` it could also
   * mean a namesake, so it counts only if none is left.
   */
  readonly reach: "file" | "folder" | "project";
  /** What the import names, if the use goes through one. */
  readonly module?: string | undefined;
}

/** Methods and functions of standard libraries. Any object may have them, whatever the project defines. */
const EVERYDAY = new Set(
  `add all any append apply args as_ref as_str bind build call clear clone close compareto concat contains copy count
  data default delete deref dispose each empty end endswith entries equals error exists filter find first flush fmt
  foreach format from get gethashcode getmessage getname getvalue has hash hashcode hasnext id includes index indexof
  init insert into into_iter is_empty isempty items iter join key keys last len length list load lock log map match max
  message min name new next open parse path pop print push put read reduce remove replace reset run send set size
  slice sort split start startswith string test text then to_a to_h to_s to_string tojson tolist tostring trim type
  unwrap update value valueof values wait write`.split(/\s+/),
);

const SELF = /^(?:self|this|Self|cls|static)$/;
/** With the string blanked out. */
const INLINE_MODULE = /(?:\b(?:require|import)\(" *|\(await import\(" *\))\)\??\.$/;

type Reach = Use["reach"] | undefined;
/** An import leaves the reach to where its module leads. */
type Lookup = Reach | Pick<Import, "module">;

/** The places in `source` that use what `provided` stands for, as far as the code itself tells. */
export function usesIn(source: Source, provided: Provided): Use[] {
  const { name, path } = provided;
  const shadowAt = shadowing(source, name);
  return source.mentions(name).flatMap((mention): Use[] => {
    const { line } = mention;
    const isDefinedHere = source.definitions.some((other) => other.line === line && other.name === name);
    if (isDefinedHere && source.mentions(name).find((first) => first.line === line) === mention) return [];
    const statement = source.imports.find(
      (item) => item.first <= line && line <= item.last && (item.name === name || item.local === name),
    );
    const qualifier = qualifierOf(mention);
    let lookup: Lookup;
    if (statement) {
      if (statement.name === name && source.path !== path) lookup = statement;
    } else if (qualifier !== undefined) lookup = reachOfQualified(qualifier, mention, source, provided);
    else if (!shadowAt(line) && !isLabel(mention)) lookup = reachOfBare(source, provided);
    if (typeof lookup !== "object") return lookup ? [{ line, reach: lookup }] : [];
    const reach = reachThrough(lookup.module, source, provided);
    return reach ? [{ line, reach, module: lookup.module }] : [];
  });
}

function reachThrough(module: string, source: Source, { path, definition, packages }: Provided): Reach {
  const isOwn = isOwnModule(module, path, packages);
  const isExact = definition?.level !== "member" && leadsTo(module, source.path, path);
  if (source.language === "go") return isOwn && isExact ? "folder" : undefined;
  if (isExact && FILE_IS_MODULE.includes(source.language)) return "file";
  return isOwn || isExact ? "project" : undefined;
}

function reachOfQualified(qualifier: string, mention: Mention, source: Source, provided: Provided): Lookup {
  const { name, path, definition, packages } = provided;
  const { line, before } = mention;
  const isHome = source.path === path;
  const isMember = definition?.level === "member";
  if (source.language === "rust" && !isMember && !before.endsWith("::")) return undefined;
  const item = source.imports.find(({ local }) => local === qualifier);
  if (item && source.language === "js" && !isMember && !isNamespace(item, mention, source, provided)) {
    // Another file may pass the module on under a name, as with `export * as`.
    if (leadsTo(item.module, source.path, path) || !isDistinctive(name)) return undefined;
  }
  if (item) return { module: modulesOf(item, source.language).at(-1) as string };
  // As in `require("./a").name`.
  const inline = source.imports.find(({ first, local }) => first === line && !local);
  if (inline && !qualifier && source.language === "js" && (isMember || INLINE_MODULE.test(before))) return inline;
  // As `b` in `a.b.name`, after `import a.b`.
  const nested = source.imports.find(({ module, name }) => !name && module.endsWith(`/${qualifier}`));
  if (nested && source.language === "python") return nested;
  if (!isHome && source.definitions.some((other) => other.name === name && other.level !== "local")) return undefined;
  if (isMember && isHome && SELF.test(qualifier) && provided.isRenamed) return "file";
  if (qualifier === definition?.owner || (isMember && isHome && SELF.test(qualifier))) return "project";
  if (!isMember && (source.language === "go" || FILE_IS_MODULE.includes(source.language))) {
    const isOwnCrate = source.language === "rust" && qualifier !== "" && isOwnModule(qualifier, path, packages);
    const module = posix.basename(source.language === "go" ? posix.dirname(path) : modulePath(path));
    const isModule = isHome ? qualifier === "exports" : qualifier === module && !shadowing(source, module)(line);
    return isOwnCrate || isModule ? "project" : undefined;
  }
  return qualifier !== "std" && !EVERYDAY.has(name.toLowerCase()) && isLikely(source, provided) ? "project" : undefined;
}

/** Whether the JavaScript import before a mention's dot is a module itself, and not an object with members of its own. */
function isNamespace(
  { name, local = "", first }: Import,
  mention: Mention,
  source: Source,
  provided: Provided,
): boolean {
  if (/[^.]\.\w+[?!]?\.$/.test(mention.before) || shadowing(source, local)(mention.line)) return false;
  // A `namespace` of TypeScript.
  if (name) return provided.definition?.scope === `/${name}/`;
  return (
    provided.isCommonJs ||
    new RegExp(String.raw`(?:\* *as|const|let|var) +${local}\b`).test(source.lines[first - 1] as string)
  );
}

function reachOfBare(source: Source, provided: Provided): Lookup {
  const { name, path, definition } = provided;
  const isMember = definition?.level === "member";
  if (isMember && !IMPLICIT_RECEIVER.includes(source.language)) return undefined;
  if (source.path === path) {
    // In its own file a name means that file's definition, whatever namesakes there are elsewhere.
    if (provided.isRenamed) return "file";
    if (source.language === "go" && definition) return "folder";
    return !isMember && (FILE_IS_MODULE.includes(source.language) || !definition) ? "file" : "project";
  }
  if (
    source.definitions.some(
      (other) =>
        other.name === name && (other.level !== "member" || isMember || IMPLICIT_RECEIVER.includes(source.language)),
    )
  )
    return undefined;
  const item = source.imports.find(({ local }) => local === name);
  if (item) return item.name === name ? item : undefined;
  if (source.language === "go" && posix.dirname(source.path) === posix.dirname(path)) return "folder";
  return !EVERYDAY.has(name) && isLikely(source, provided) ? "project" : undefined;
}

/** One word could be anything, unless the file has to do with the one that defines it. */
function isLikely(source: Source, provided: Provided): boolean {
  return isDistinctive(provided.name) || isRelated(source, provided);
}

export function isRelated(source: Source, { path, definition }: Provided): boolean {
  // By the name alone, which a C file shares with its header.
  const stemOf = (file: string): string => posix.basename(modulePath(file));
  if (source.path === path || source.imports.some(({ module }) => stemOf(module) === stemOf(path))) return true;
  const owner = definition?.owner ?? /\w*$/.exec(modulePath(path))?.[0];
  if (owner && source.mentions(owner).length > 0) return true;
  const isNeighbour = posix.dirname(source.path) === posix.dirname(path);
  return isNeighbour && definition?.level === "top" && !FILE_IS_MODULE.includes(source.language);
}

/**
 * Whether a file still has something that a use of the name could mean. Code that goes on using it shows that it has
 * another source, such as a library or a generator. Variables and labels of that name do not count.
 */
export function keeps(source: Source, { name, definition }: Provided, ignoreUses = false): boolean {
  const isMember = definition?.level === "member";
  const isStrict = !IMPLICIT_RECEIVER.includes(source.language);
  const shadowAt = shadowing(source, name);
  return source.mentions(name).some((mention) => {
    const defined = source.definitions.find((other) => other.line === mention.line && other.name === name);
    if (defined && defined.level !== "local") return !isStrict || isMember === (defined.level === "member");
    if (ignoreUses) return defined !== undefined && defined.kind !== "value";
    const qualifier = qualifierOf(mention);
    if (qualifier !== undefined) return isMember || !isStrict || qualifier === "exports";
    // A key in an object may be how a member is defined.
    if (isMember && (isLabel(mention) || defined?.kind === "function")) return true;
    if (isLabel(mention) && /[({,]\s*$/.test(mention.before)) return /\bexports?\b/.test(mention.before);
    return shadowAt(mention.line) !== "function" && !(isMember && isStrict);
  });
}
