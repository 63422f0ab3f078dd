import { posix } from "node:path";
import type { Import } from "./imports.ts";
import { type Language, languageOf, modulePath } from "./languages.ts";

/** How bundlers' settings usually name the source folder. */
const ALIAS = /^(?:[@~#]\/|#|\$(?=lib\/))/;
const SOURCE_ROOT = /(^|\/)(src|lib|app|lua|test|spec)\/$/;

/** The module of an import, and what it takes from there in case that is a module too. */
export function modulesOf({ module, name }: Import, language: Language): string[] {
  return name && name !== "*" && language !== "js" ? [module, `${module.replace(/\/$/, "")}/${name}`] : [module];
}

/**
 * Whether `module`, imported by the file `from`, can mean `file`. Without the build's settings, a module that is not
 * relative is matched against the end of the path.
 */
export function leadsTo(module: string, from: string, file: string): boolean {
  const language = languageOf(from);
  const folder = posix.dirname(from);
  if (language === "go") return languageOf(file) === "go" && `/${module}`.endsWith(`/${posix.dirname(file)}`);
  const names = [file];
  if (languageOf(file) === language || file.endsWith(".json")) names.push(modulePath(file), file.replace(/\.\w+$/, ""));
  // TypeScript imports `a.ts` as `a.js`.
  if (language === "js") names.push(file.replace(/\.([cm]?)tsx?$/, ".$1js"));
  const isAt = (path: string): boolean => names.includes(posix.join(path, ".").replace(/^\.$/, ""));
  if (module.startsWith(".")) return isAt(posix.join(folder, module));
  if (language === "rust") return isAt(rustPath(module, from)) || isAt(`${rustPath(module, from)}/lib`);
  // PHP's autoloaders map the first part of a namespace to any folder.
  const tail = language === "php" ? module.replace(/^\w+\//, "") : module.replace(ALIAS, "");
  return names.some((name) => {
    if (!`/${name}`.endsWith(`/${tail}`)) return false;
    const root = name.slice(0, -tail.length);
    if (language === "jvm" || language === "php" || language === "c") return true;
    if (language === "js")
      return (tail !== module || tail.includes("/")) && from.startsWith(root.replace(/src\/$/, ""));
    return root === "" || SOURCE_ROOT.test(root) || (tail.includes("/") && from.startsWith(root));
  });
}

function rustPath(module: string, from: string): string {
  const own = modulePath(from).replace(/\/(lib|main)$/, "");
  if (/^crate\b/.test(module))
    return module.replace("crate", /^(.*\/)?src(?=\/)/.exec(from)?.[0] ?? posix.dirname(from));
  return posix.join(own, module.replace(/^self\b/, ".").replace(/\bsuper\b/g, ".."));
}

/** Whether a module is part of the project that holds `file`, and not a library. `packages` are that project's names. */
export function isOwnModule(module: string, file: string, packages: readonly string[]): boolean {
  if (/^(\.|(crate|super|self)\b)/.test(module) || ALIAS.test(module)) return true;
  if (packages.some((name) => `${module}/`.startsWith(`${name}/`))) return true;
  const language = languageOf(file);
  if (language === "go") return packages.length === 0 && module.endsWith(`/${posix.dirname(file)}`);
  if (language === "js" && !module.includes("/")) return false;
  const start = module.split("/", language === "jvm" ? 3 : 1).join("/");
  return `/${file.replace(/\.\w+$/, "")}/`.toLowerCase().includes(`/${start}/`.toLowerCase());
}

/** The file that names a package, and the name in it. */
export const MANIFESTS: Partial<Record<Language, [file: string, name: RegExp]>> = {
  js: ["package.json", /"name"\s*:\s*"(.+?)"/],
  rust: ["Cargo.toml", /^name\s*=\s*"(.+?)"/m],
  go: ["go.mod", /^module\s+(\S+)/m],
};

/** The package or namespace that Java, Kotlin or PHP code declares, with slashes between its parts. */
export function namespaceIn(code: string): string | undefined {
  return /\b(?:package|namespace) +([\w.\\]+)/.exec(code)?.[1]?.replace(/[.\\]/g, "/");
}
