import type { Language } from "./languages.ts";
import type { Source } from "./source.ts";

/** One thing that a file imports. */
export interface Import {
  /** With slashes between its parts, and a leading dot where it is relative to the file. */
  readonly module: string;
  /** What is taken from the module, which may itself be a module. `*` for all. */
  readonly name?: string | undefined;
  /** What the file calls it. */
  readonly local?: string | undefined;
  /** The statement's lines, counted from 1. */
  readonly first: number;
  readonly last: number;
}

type Item = Omit<Import, "first" | "last">;
type Rule = [statement: RegExp, read: (...groups: string[]) => Item[]];

const whole = (module = ""): Item[] => [{ module }];
const relative = (path = ""): Item[] => [{ module: path.startsWith(".") ? path : `./${path}` }];

const RULES: Partial<Record<Language, Rule[]>> = {
  js: [
    [/\b(?:import|export)\s+(?:type\s+)?([\w$*,\s]{0,200}(?:\{[^{}]*\})?)\s*from\s*["']([^"'\n]+)["']/g, jsClause],
    [/\b(?:const|let|var)\s+(\w+|\{[^{}]*\})\s*=\s*(?:require|await import)\(["']([^"'\n]+)["']\)(?![.(])/g, jsClause],
    [/\b(?:require\(|import[( ]|(?:jest|vi)\.mock\()\s*["']([^"'\n]+)["']/g, whole],
  ],
  python: [
    [
      /\bfrom +([\w.]+) +import +(\([^()]*\)|(?:.*\\\n)*.*)/g,
      (module, list) => namesOf(list).map((item) => ({ ...item, module: pythonPath(module) })),
    ],
    [
      /^[ \t]*import +(.+)/gm,
      (list) => namesOf(list).map(({ name, local }) => ({ module: pythonPath(name), local: local.split(".")[0] })),
    ],
  ],
  go: [
    [
      /(?:\bimport |^\t)([\w.]+ )?"(\S+)"[ \t]*$/gm,
      (alias, module) => [{ module, local: alias.trim() || module.replace(/[/.]v\d+$/, "").replace(/.*[/-]/, "") }],
    ],
  ],
  rust: [
    [/^[ \t]*(?:pub\S* )?use +([\w:{},*\s]{1,9999});/gm, (tree) => leavesOf(tree.replaceAll("::", "/"))],
    [/\bmod +(\w+);/g, (name) => [{ module: "self", name }]],
    [/(?<!use )\b((?:crate|super)(?:::\w+)+)/g, (path) => whole(path.replaceAll("::", "/"))],
  ],
  jvm: [[/\bimport +(?:static +)?([\w.*]+(?:\{[^{}]*\}| as \w+)?)/g, (path) => leavesOf(path.replaceAll(".", "/"))]],
  php: [
    [/^use +(?:function |const )?\\?([\w\\{},\s]+);/gm, (path) => leavesOf(path.replaceAll("\\", "/"))],
    [/\b(?:require|include)(?:_once)?[ (]+(?:__DIR__ *\. *)?["']\/?(.+?)["']/g, relative],
  ],
  c: [[/# *(?:include|import) *(?:"([^"\n]+)"|<([\w.-]+\/[\w./-]+)>)/g, (quoted, angled) => whole(quoted || angled)]],
  ruby: [
    [/\brequire_relative[ (]+["']([^"'\n]+)["']/g, relative],
    [/\b(?:require|autoload[ (]+:\w+,)[ (]+["']([^"'\n]+)["']/g, whole],
  ],
  dart: [
    [/\b(?:import|export|part) +["'](?:package:\w+\/(.+?)|([^:\n]+?))["']/g, (a, b) => (a ? whole(a) : relative(b))],
  ],
  lua: [[/\brequire[ (]*["']([^"'\n]+)["']/g, (module) => whole(module.replaceAll(".", "/"))]],
  perl: [[/\b(?:use|require) +([A-Z][\w:]+)/g, (module) => whole(module.replaceAll("::", "/"))]],
  zig: [[/@import\("(.+?\.zig)"/g, relative]],
};

export function importsIn({ language, text, code }: Source): Import[] {
  return (RULES[language] ?? []).flatMap(([statement, read]) => {
    let [line, counted] = [1, 0];
    return [...text.matchAll(statement)].flatMap(({ 0: found, index, ...groups }) => {
      // In `code`, an import that is quoted in a string is blank.
      if (!code.slice(index, index + found.length).trim()) return [];
      line += text.slice(counted, index).split("\n").length - 1;
      counted = index;
      const lines = { first: line, last: line + found.split("\n").length - 1 };
      return read(groups[1] ?? "", groups[2] ?? "").map((item) => ({ ...item, ...lines }));
    });
  });
}

/** Reads `a, b as c` and `a, b: c`. */
function namesOf(list: string): { name: string; local: string }[] {
  const items = list.matchAll(/(?:\btype +)?([\w$.*]+)(?:(?: +as +| *: *)([\w$]+))?/g);
  return [...items].map(([, name = "", local = name]) => ({ name, local }));
}

function jsClause(clause: string, module: string): Item[] {
  const [outside = "", inside = ""] = clause.split("{");
  return [
    ...namesOf(outside).map(({ local }) => (local === "*" ? { module, name: "*" } : { module, local })),
    ...namesOf(inside).map((item) => ({ ...item, module })),
  ];
}

function pythonPath(module: string): string {
  const rest = module.replace(/^\.+/, "");
  const dots = module.length - rest.length;
  return (dots > 0 ? `./${"../".repeat(dots - 1)}` : "") + rest.replaceAll(".", "/");
}

/** Reads `a/{b, c/{d as e}}` as `a/b` and `a/c/d`. */
function leavesOf(tree: string): Item[] {
  const prefixes = [""];
  const items: Item[] = [];
  for (const [token, path = "", opens, alias] of tree.matchAll(/([\w/*]+)(\{)?(?:\s+as\s+(\w+))?|[{}]/g)) {
    const full = (prefixes.at(-1) ?? "") + path;
    if (token === "}") prefixes.pop();
    else if (opens || token === "{") prefixes.push(full);
    else {
      const parts = full.replace(/\/self$/, "").split("/");
      const name = parts.pop();
      items.push({ module: parts.join("/"), name, local: alias ?? name });
    }
  }
  return items;
}
