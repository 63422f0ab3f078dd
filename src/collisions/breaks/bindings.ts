import { TYPE_FIRST } from "./languages.ts";
import type { Mention, Source } from "./source.ts";

const ACCESS = /(\w*)(?:<[\w, ]*>|[?!&])?(?:(?<!\.)\.|->|::|\\)$/;
const BINDING_KEYWORD = /\b(?:let|var|val|const|mut|as|for|lambda|catch|global|auto) +[([{]? ?(?:\w+, *)*$/;
/** In `impl Display for Name`, `for` starts no loop. */
const RUST_IMPL = /^\s*(?:unsafe )?impl\b/;
const EXPRESSION_KEYWORD =
  /\b(?:return|new|throws?|case|else|await|yield|in|is|instanceof|extends|implements|struct|enum|union|goto|import|using|class|static|const|typedef|public|private|protected) +$/;

/** What stands before the dot in `a.name`: "" if that is no plain word, and undefined without a dot. */
export function qualifierOf({ before }: Mention): string | undefined {
  return ACCESS.exec(before.slice(-80))?.[1];
}

/** A key in `{ name: 1 }`, or a named argument. */
export function isLabel({ before, after }: Mention): boolean {
  return /(?:^|[({,])\s*$/.test(before) && /^(?:\??:(?!:)| ?=(?![=>~]))/.test(after);
}

/** Tells whether `name` means a variable or parameter at a line, and how far that one reaches. */
export function shadowing(source: Source, name: string): (line: number) => "function" | "file" | undefined {
  if (source.mentions(name).length === 0) return () => undefined;
  const starts = new Map(source.definitions.filter(({ level }) => level !== "local").map((d) => [d.line, d]));
  const isImported = ({ line }: Mention): boolean =>
    source.imports.some(({ first, last }) => first <= line && line <= last);
  /** The line of the function or top-level statement around a line. */
  const startOf = (line: number): number => {
    let start = line;
    while (start > 1 && !starts.has(start) && !/^[\w@(]/.test(source.lines[start - 1] as string)) start--;
    return start;
  };
  const isLocal = (line: number): boolean =>
    source.definitions.some((d) => d.line === line && d.name === name && d.level === "local");
  const scopes = new Set(
    source
      .mentions(name)
      .filter((mention) => starts.get(mention.line)?.name !== name && !isImported(mention))
      .filter((mention) => isLocal(mention.line) || binds(mention, source))
      .map(({ line }) => startOf(line)),
  );
  // What a script binds under a top-level `if` or `try` holds for the whole file.
  const isEverywhere = [...scopes].some((start) => !starts.has(start));
  if (isEverywhere) return () => "file";
  return (line) => (scopes.size > 0 && scopes.has(startOf(line)) ? "function" : undefined);
}

export function binds(mention: Mention, { language }: Source): boolean {
  const { before, after } = mention;
  if (qualifierOf(mention) !== undefined) return false;
  const isDeclared =
    language !== "c" && BINDING_KEYWORD.test(before) && !/^(?:[(.<]|::)/.test(after) && !RUST_IMPL.test(before);
  // Where variables are declared, a statement that assigns to one makes no new one.
  const isStatement = (language === "js" || language === "rust") && /;\s*$/.test(after);
  const isAssigned =
    !isStatement && /^\s*(?:if )?(?:\w+, *)*$/.test(before) && /^(?:, *\w+)* +:?=(?![=>~])/.test(after);
  const isLambdaParameter = /[(,|] ?$/.test(before) && /^(?:, *\w+)*(?:\)? *[=-]> |\|(?!\|))/.test(after);
  const isTyped =
    TYPE_FIRST.includes(language) &&
    /^ *[=,;:)[]/.test(after) &&
    /(?:\w|[\w>\]]>|\]) +[*&]*$|\w[*&] $/.test(before) &&
    !EXPRESSION_KEYWORD.test(before);
  const isParameter =
    /\b(?:defp?|function|func|fn|fun)\b[^{]*[(,] *[*&{]* ?$/.test(before) &&
    (language === "go" ? /^(?:, \w+)* [\w*[.]/.test(after) : !/^ *[.(]/.test(after));
  const isParameterLine = /^\s+$/.test(before) && /^\??: /.test(after) && language !== "js" && language !== "go";
  return isDeclared || isAssigned || isLambdaParameter || isTyped || isParameter || isParameterLine;
}
