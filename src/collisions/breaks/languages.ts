import { posix } from "node:path";

/** Languages that can call each other, such as Java and Kotlin, count as one. `config` only refers to files. */
export type Language = keyof typeof EXTENSIONS;

const EXTENSIONS = {
  js: "js jsx mjs cjs ts tsx mts cts vue svelte astro",
  python: "py pyi",
  go: "go",
  rust: "rs",
  jvm: "java kt kts scala groovy",
  c: "c h cc cpp cxx hh hpp hxx m mm cu",
  csharp: "cs",
  ruby: "rb rake",
  php: "php",
  swift: "swift",
  dart: "dart",
  elixir: "ex exs",
  lua: "lua",
  perl: "pl pm",
  zig: "zig",
  shell: "sh bash zsh",
  config: "json yml yaml toml html css scss mk",
};

const CONFIG_FILES = ["Makefile", "Dockerfile"];

const BY_EXTENSION = new Map(
  Object.entries(EXTENSIONS).flatMap(([language, list]) =>
    list.split(" ").map((extension) => [`.${extension}`, language as Language]),
  ),
);

/** Other people's code, build output and samples, whose names are not the project's. */
const NOT_OWN_CODE =
  /(^|\/)(node_modules|vendor|third_party|dist|testdata|fixtures|__fixtures__|\.yarn)\/|[.-](min\.\w+|lock\.\w+)$/;

export function languageOf(path: string): Language | undefined {
  if (NOT_OWN_CODE.test(path)) return undefined;
  return CONFIG_FILES.includes(posix.basename(path)) ? "config" : BY_EXTENSION.get(posix.extname(path));
}

/** Git pathspecs for the files of these languages. */
export function globsOf(languages: Iterable<Language>): string[] {
  return [...new Set(languages)]
    .sort()
    .flatMap((language) => [
      ...EXTENSIONS[language].split(" ").map((extension) => `*.${extension}`),
      ...(language === "config" ? CONFIG_FILES.map((name) => `*${name}`) : []),
    ]);
}

/** A file sees another's names only by importing them. */
export const FILE_IS_MODULE: readonly Language[] = ["js", "python", "rust"];

/** A method can be called without naming its object. */
export const IMPLICIT_RECEIVER: readonly Language[] = ["jvm", "c", "csharp", "ruby", "swift", "dart", "elixir", "zig"];

/** A declaration starts with a type, not a keyword. */
export const TYPE_FIRST: readonly Language[] = ["jvm", "c", "csharp", "dart"];

/** The path that imports know a file by: without its extension, and the folder for an index file. */
export function modulePath(path: string): string {
  return path.replace(/(\.d)?\.\w+$/, "").replace(/(^|\/)(index|__init__|mod)$/, "");
}
