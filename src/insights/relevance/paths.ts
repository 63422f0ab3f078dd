import { CJK, LETTER } from "./terms.ts";

const oneOf = (words: string): string => `(?:${words.trim().split(/\s+/).join("|")})`;

// A set, because a regular expression of this size would be slow to compile in every spawned hook.
const EXTENSIONS = new Set(
  `astro bash bat bazel c cc cfg cjs clj cmake conf cpp cs csproj css csv cts cxx dart db ejs erb
  erl ex exs gemspec gif go gql gradle graphql h hbs hcl hpp hs htm html ini ipynb java jpg jpeg js json json5 jsonc jsonl jsx kt kts less
  lock lua md mdx mjs mk mod mts nix pdf pem php plist png prisma properties proto ps1 py pyi rake rb rs rst rules sass
  scala scss sh sln sql sqlite sqlite3 sum svelte svg swift tf tfvars toml tsv ts tsx txt vue wasm xml yaml yml zig zsh`.split(
    /\s+/,
  ),
);
const SOURCE_FOLDER = oneOf(`apps? assets bin cmd components config crates docs? e2e examples infra internal libs?
  migrations modules packages pages pkg public scripts services spec src tests? __tests__ tools utils vendor`);

const BARE_FILE_NAME =
  /^\.(?:env(?:\.[\w.]+)?|\w+(?:rc|ignore)|editorconfig|git(?:attributes|modules))$|^(?:Make|Docker|Gem|Rake|Proc|Just|Jenkins|Caddy|Vagrant|Pip|Pod)file(?:\.[a-z]+)?$/;
const FOLDER = new RegExp(`^(?:${SOURCE_FOLDER}|\\.[a-z][\\w-]+)/`);
/** Looks like a file name but is none: a product (Node.js) or a member of a well-known object (res.json). */
const NO_FILE = new RegExp(
  `(?:^|/)${oneOf("Alpine Angular Backbone Chart D3 Day Ember Express Moment Nest Next Node Nuxt React Three Vue")}\\.js$|` +
    `^${oneOf("highlight next node vue")}\\.js$|` +
    `^(?:${oneOf("c ctx r req request res resp response self this")}\\.)+${oneOf("db html json lock properties sql sum")}$`,
);
const HOST = /^(?:www\.|[\w.-]+\.(?:com|org|net|io|dev|ai|co)\/)/;
/** Names that most projects have many of, so that alone they say nothing of which is meant. */
const COMMON_NAME = new RegExp(
  `^(?:${SOURCE_FOLDER}|${oneOf(`__init__ agents app build cargo changelog common config conftest constants dockerfile go helpers?
    index init layout lib license main makefile mod models package page pom pyproject readme route setup styles? tests?
    tsconfig types urls utils? views`)}(?:\\.\\w+)*|\\.gitignore)$`,
  "i",
);

/** Every path has a slash, a dot or an ending as in Makefile. Looking only for these keeps texts without paths quick. */
const CLUE = /[/\\]|\.(\w+)|file\b/g;
const DOT_FILE = /^(?:env|editorconfig|git|\w{1,20}(?:rc|ignore)$)/;
const PATH_CHARACTER = `[${LETTER}${CJK}_.@~+$*:/\\\\[\\]{}?=&%-]`;
const WORD_AROUND = new RegExp(`(?<=(${PATH_CHARACTER}*))${PATH_CHARACTER}*`, "y");
/** CJK text runs into a path without a space, and "a.md/b.md" is two files. */
const BREAK = new RegExp(`(?<=[${CJK}])(?=[A-Za-z])|(?<=[A-Za-z])(?=[${CJK}])|(?<=\\w\\.(?:md|tsx?|json|py))/(?=\\w)`);
const PATH_SHAPE = /\/$|^\.\/|\/\*[*.]|\/.*\w\.[a-z]{2,8}$/;
const LONGEST_PATH = 300;

/** The word without the markup, label or line number around it. */
function bare(word: string): string {
  return word
    .replaceAll("\\", "/")
    .replace(/^(?:[*{]+(?=\w|\.\w+\/)|\[(?![^/]*\][/.])|[\w-]+=|[\w-]{2,}:(?!\/))+/, "")
    .replace(/(?::\d[\d:-]*|::.*)?(?:[.:?\]}]|(?<![/*])\*+)*$/, "");
}

function isFileName(name: string): boolean {
  const dot = name.lastIndexOf(".");
  return (dot > 0 && name[dot - 1] !== "." && EXTENSIONS.has(name.slice(dot + 1))) || BARE_FILE_NAME.test(name);
}

function pathOf(word: string): string | undefined {
  // A pattern stands for the folder that it starts in.
  const wild = word.search(/[*{]/);
  const fixed = wild < 0 ? word : word.slice(0, word.lastIndexOf("/", wild) + 1);
  const path = fixed.replace(/^(?:\.\.?\/|@\/)+|\/$/g, "");
  if (/[?=&%}]|\/\/|\/$|^[$@-]|.{2}:|^.$/.test(path) || HOST.test(path) || !/[^\d./]/.test(path)) return undefined;
  if (isFileName(path.slice(path.lastIndexOf("/") + 1))) return NO_FILE.test(path) ? undefined : path;
  // Without a known file name, a leading slash starts a route more often than a folder.
  if (/^[/~]/.test(path)) return undefined;
  return PATH_SHAPE.test(word) || FOLDER.test(word) ? path : undefined;
}

/** The files and folders that a text names, each once: with forward slashes, and no `./`, line number or last slash. */
export function pathsIn(text: string): string[] {
  const paths: string[] = [];
  CLUE.lastIndex = 0;
  for (let clue = CLUE.exec(text); clue; clue = CLUE.exec(text)) {
    const ending = clue[1];
    if (ending && !EXTENSIONS.has(ending) && !DOT_FILE.test(ending) && !ending.endsWith("file")) continue;
    WORD_AROUND.lastIndex = CLUE.lastIndex;
    const [after, before] = WORD_AROUND.exec(text) as RegExpExecArray;
    CLUE.lastIndex = WORD_AROUND.lastIndex;
    const word = before + after;
    const isCall = text[CLUE.lastIndex] === "(" && /\w$/.test(word.slice(-1));
    if (isCall || word.length > LONGEST_PATH || word.startsWith("https:")) continue;
    for (const part of BREAK.test(word) ? word.split(BREAK) : [word]) {
      const path = pathOf(bare(part));
      if (path) paths.push(path);
    }
  }
  return paths.length > 1 ? [...new Set(paths)] : paths;
}

/** Every way to name a project-relative file: its path, a folder above it, or an end of either that is no common name. */
export function namesOf(file: string): string[] {
  const parts = file.normalize().split("/");
  const telling = parts.map((part) => !COMMON_NAME.test(part));
  const names = [];
  for (let end = parts.length; end > 0; end--) {
    names.push(parts.slice(0, end).join("/"));
    // The end of a folder's path needs two segments: `utils` alone could be any folder of that name.
    for (let start = end === parts.length ? end - 1 : end - 2; start > 0 && start >= end - 8; start--) {
      if (telling.slice(start, end).includes(true)) names.push(parts.slice(start, end).join("/"));
    }
  }
  return names;
}

/** A given path, spelled as `namesOf` spells it. */
export function canonical(path: string): string {
  if (!/^\.\/|\/$|[*\x80-\uffff]/.test(path)) return path;
  const fixed = path.includes("*") ? path.slice(0, path.lastIndexOf("/", path.indexOf("*")) + 1) : path;
  return fixed.normalize().replace(/^\.\/|\/$/g, "");
}

/** Whether an insight with these paths is about a file, given relative to the project's root. */
export function isAbout(paths: readonly string[], file: string): boolean {
  const spelled = file.normalize();
  return paths.map(canonical).some((path) => spelled.includes(path) && namesOf(file).includes(path));
}
