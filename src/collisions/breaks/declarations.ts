import { type Language, TYPE_FIRST } from "./languages.ts";

/** What one line declares, judged without the lines around it. */
export interface Declaration {
  readonly name: string;
  /** `field` is one only directly inside a type or a group of constants. Elsewhere it is a statement. */
  readonly kind: "function" | "type" | "namespace" | "value" | "field";
  /** The type that a function outside it belongs to, as in Go's `func (t T) name` or C++'s `T::name`. */
  readonly receiver?: string | undefined;
}

type Rule = [kind: Declaration["kind"], pattern: RegExp, languages?: readonly Language[]];

const NAME = String.raw`(?<name>[A-Za-z_]\w*)`;
const MODIFIER = String.raw`(?:export|default|declare|pub(?:\([\w: ]+\))?|public|private|protected|internal|fileprivate|static|final|abstract|sealed|open|override|virtual|async|unsafe|extern(?: +" *)?|inline|const|readonly|partial|data|case|suspend|operator|infix|lateinit|mutating|local|typedef|annotation|value|implicit|lazy|@[\w.]+(?:\([^()]*\))?)`;
/** Three levels of matching brackets. A looser pattern could split a line in millions of ways. */
const TYPE_ARGUMENTS = "<(?:[^<>=;]|<(?:[^<>]|<[^<>]*>)*>)*>";
const TYPE = String.raw`[A-Za-z_][\w.:]*(?:${TYPE_ARGUMENTS}(?:::\w+)?|\([\w *]*\))?[?\[\]]*`;
const NOT_A_STATEMENT = String.raw`(?!(?:return|else|new|throw|await|yield|case|goto|delete|if|for|while|switch|catch|do|using|import|package|assert|in|is|when|co_return|friend|namespace)\b)`;

/** Matches at the start of a line, after any modifiers. */
function head(pattern: string): RegExp {
  return new RegExp(`^(?:${MODIFIER} +){0,6}${pattern}`);
}

const RULES: Rule[] = [
  ["function", head(String.raw`func \((?:\w+ +)?\*?(?<receiver>\w+)[^)]*\) *${NAME}`), ["go"]],
  [
    "function",
    head(
      String.raw`(?:class +(?=func))?(?:def|defp|defmacrop?|defguardp?|defdelegate|function|func|fn|fun|sub|macro_rules!)[ *&]+(?:<[^(]*> *)?(?:(?<receiver>\w+)(?:<[^(]*>)?\??[.:])?${NAME}`,
    ),
  ],
  ["namespace", head(String.raw`(?:namespace|module|defmodule|mod) +(?:\w+(?:\.|::|\\))*${NAME}(?!\w| *=)`)],
  [
    "type",
    head(
      String.raw`(?:(?:enum|record|fun) +)?(?:class|struct|enum|trait|@?interface|type|record|object|protocol|union|typealias|actor|mixin) +(?:\w+::|[A-Z_]+_(?:API|EXPORT) +)*${NAME}(?!\w| *[*&]| +\w+ *[;=,)\[])`,
    ),
  ],
  ["value", new RegExp(`^# *define +${NAME}`), ["c"]],
  [
    "type",
    new RegExp(String.raw`^(?:\} *|typedef [^(]*[ *]|typedef [^(]*\( *\* *|using +(?=\w+ *=))${NAME} *[;)=]`),
    ["c"],
  ],
  ["value", head(`(?:const|let|var|val|static) +(?:mut +)?${NAME} *(?:[=;]|:(?!:)|$)`)],
  ["value", head(`(?:const|var) +${NAME} `), ["go"]],
  ["value", new RegExp(String.raw`^(?:module\.)?exports\.${NAME} *=(?!=)`), ["js"]],
  [
    "function",
    new RegExp(String.raw`^(?<receiver>\w+)(?:\.prototype)?\.${NAME} *= *(?:async +)?(?:function\b|\([^()]*\) *=>)`),
    ["js", "lua"],
  ],
  [
    "function",
    head(
      String.raw`(?:[gs]et +|[*#])?${NOT_A_STATEMENT}(?!function\b)${NAME}(?:(?:<[^(]*>)?\([^()]*\)(?::[^;]+)? *\{|: *(?:async +)?function\b)`,
    ),
    ["js", "shell"],
  ],
  [
    "function",
    head(
      String.raw`(?:(?:template *)?<[^(]*> +)?${NOT_A_STATEMENT}(?:${TYPE}[ *&]+){1,5}(?:(?<receiver>\w+)(?:<[^(]*>)?::)?${NAME}(?:<[\w, ]*>)? *\(`,
    ),
    TYPE_FIRST,
  ],
  ["field", head(`${NOT_A_STATEMENT}(?:${TYPE}[ *&]+){1,4}${NAME} *(?:[=;[{]|$)`), TYPE_FIRST],
  ["field", head(String.raw`(?:attr_\w+ +:|alias(?:_method)? +:?)${NAME}`), ["ruby"]],
  ["field", head(String.raw`${NOT_A_STATEMENT}${NAME}(?:[?!]?: *\S| *=(?![=~>])|,$|$)`)],
  ["field", new RegExp(String.raw`^${NAME}(?: +[\w*[]|\(.*\) [\w*[(])`), ["go"]],
  // A method whose parameters follow, or one of an interface.
  ["field", head(String.raw`${NOT_A_STATEMENT}${NAME}(?:<[^(]*>)?\((?:\{?$|.*\)(?::| \{$))`), ["js"]],
  // An enum's variant.
  ["field", /^(?<name>[A-Z]\w*)(?:\(.*\),| \{.*)$/, ["rust"]],
];

const MAX_LINE = 300;

export function declarationOn(line: string, language: Language): Declaration | undefined {
  if (language === "config") return undefined;
  const code = line.trim().slice(0, MAX_LINE).replace(/\s+/g, " ");
  for (const [kind, pattern, languages] of RULES) {
    const found = (!languages || languages.includes(language)) && pattern.exec(code)?.groups;
    if (found) return { name: found.name as string, kind, receiver: found.receiver };
  }
  // A C function whose type is on the line before.
  const name = language === "c" && /^([a-z_]\w*) ?\([^;]*$/.exec(line)?.[1];
  return name ? { name, kind: "field" } : undefined;
}

/** Of several words, as `term_len` or `parseURL`. */
export function isDistinctive(name: string): boolean {
  return /[a-z0-9][A-Z]|[A-Za-z0-9]_[A-Za-z0-9]|[A-Z]{2}[a-z]{2}|^_[a-z]{4}/.test(name);
}
