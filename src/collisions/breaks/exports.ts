import { wordsIn } from "./removals.ts";
import type { Source } from "./source.ts";

/** The lines, counted from 1, on which a file offers each name to others. */
export type Exports = ReadonlyMap<string, readonly number[]>;

const JS_KEYWORD = String.raw`(?<![\w$.])(?:export|(?:module\.)?exports)\b`;
/** From the keyword to the next one, or to the next line that starts a statement. */
const JS_STATEMENT = new RegExp(String.raw`${JS_KEYWORD}[\s\S]*?(?=${JS_KEYWORD}|\n[\w$@]|$)`, "g");
const JS_LINE = new RegExp(String.raw`^[ \t]*${JS_KEYWORD}`, "gm");
const JS_DECLARATION =
  /^export\s+(?:(?:declare|async|abstract)\s+)*(?:function[\s*]+|(?:class|type|interface|(?:const\s+)?enum|namespace|import|\*\s*as)\s+)([\w$]+)/;

/** Components and declaration files export names that no statement mentions. */
const IMPLICIT_EXPORTS = /\.(?:vue|svelte|astro|d\.[cm]?ts)$/;

/**
 * What a JavaScript, TypeScript or Rust file exports. It may list too much, but never too little: it is undefined where
 * the file may export names that it does not spell out.
 */
export function exportsOf(source: Source): Exports | undefined {
  const exports = source.language === "rust" ? publicNames(source) : spelledOut(source);
  return exports?.has("*") ? undefined : exports;
}

/** Whether a JavaScript or TypeScript file may export the name, leaving aside what its `export *` passes on. */
export function mayExportItself(source: Source, name: string): boolean {
  return spelledOut(source)?.has(name) !== false || mayHideExport(source, name);
}

/** `*` stands for an `export *`. */
function spelledOut(source: Source): Exports | undefined {
  if (source.language !== "js" || IMPLICIT_EXPORTS.test(source.path)) return undefined;
  const exports = new Map<string, number[]>();
  let [line, counted] = [1, 0];
  for (const { 0: statement, index } of source.code.matchAll(JS_STATEMENT)) {
    line += source.code.slice(counted, index).split("\n").length - 1;
    counted = index;
    const found = /^export\b/.test(statement) ? declared(statement) : assigned(statement);
    if (!found) return undefined;
    const lines = found.length > 1 ? statement.split("\n") : [];
    const offsets = new Map(lines.flatMap((text, offset) => wordsIn(text).map((word) => [word, offset])));
    for (const name of new Set(found)) add(exports, name, line + (offsets.get(name) ?? 0));
  }
  return exports;
}

/** Whether it is certain that the file does not export the name. */
export function lacksExport(source: Source | undefined, name: string): boolean {
  return !!source && exportsOf(source)?.has(name) === false && !mayHideExport(source, name);
}

/** Text in JSX, or a regular expression, can pass for the start of a comment or string that swallows the code after it. */
export function mayHideExport({ language, content, code }: Source, name: string): boolean {
  if (language !== "js") return false;
  const hidden = [...content.matchAll(JS_LINE)].find(({ 0: start, index }) => !code.startsWith(start, index));
  const rest = hidden ? content.slice(hidden.index) : "";
  return wordsIn(rest).includes(name) || /\bexport *\*|\bexports\b/.test(rest);
}

/** Whether a default import gets the whole of `exports`. */
export function isCommonJs(source: Source | undefined): boolean {
  if (source?.language !== "js" || /__esModule|\bexports\.default\b/.test(source.text)) return false;
  return /\bexports\b/.test(source.code) && !/\bexport\b/.test(source.code);
}

function add(exports: Map<string, number[]>, name: string, line: number): void {
  exports.set(name, [...(exports.get(name) ?? []), line]);
}

/** Of an ES module's statement. */
function declared(statement: string): string[] | undefined {
  if (/^export\s+default\b/.test(statement)) return ["default"];
  if (/^export\s*(?:type\s*)?\*\s*from\b/.test(statement)) return ["*"];
  const list = /^export\s*(?:type\s*)?\{([^}]*)\}/.exec(statement)?.[1];
  if (list !== undefined) return list.split(",").flatMap((item) => wordsIn(item).at(-1) ?? []);
  const name = JS_DECLARATION.exec(statement)?.[1];
  if (name) return [name];
  const variables = /^export\s+(?:declare\s+)?(?:const|let|var)\b\s*([\s\S]*)/.exec(statement)?.[1];
  if (variables === undefined) return undefined;
  if (/^[{[]/.test(variables)) return wordsIn(variables);
  // One statement can declare several. The commas between them stand outside all brackets.
  let outside = variables;
  for (let last = ""; last !== outside; ) [last, outside] = [outside, outside.replace(/[([{][^()[\]{}]*[)\]}]/g, "")];
  return outside.split(",").flatMap((each) => wordsIn(each)[0] ?? []);
}

/** Of a CommonJS statement. The whole of `exports` is what a default import gets. */
function assigned(statement: string): string[] | undefined {
  const name = /^[\w.]*exports\.([\w$]+)/.exec(statement)?.[1];
  if (name) return [name, "default"];
  const members = /^module\.exports *= *\{([\w\s$,:.]*)\}/.exec(statement)?.[1];
  return members === undefined || members.includes("...") ? undefined : [...wordsIn(members), "default"];
}

function publicNames({ definitions, imports, lines }: Source): Exports | undefined {
  const isPublic = (line: number): boolean => /^\s*(?:#\[.*\] *)?pub\b/.test(lines[line - 1] as string);
  const passedOn = imports.flatMap(({ local, first }) => (local ? { name: local, line: first } : []));
  const exports = new Map<string, number[]>();
  for (const { name, line } of [...definitions.filter(({ level }) => level !== "member"), ...passedOn]) {
    if (isPublic(line)) add(exports, name, line);
  }
  // A macro may define anything.
  return lines.some((line) => /^[\w:]+! *[({]/.test(line)) ? undefined : exports;
}
