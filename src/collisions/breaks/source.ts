import { type Definition, definitionsIn } from "./definitions.ts";
import { type Import, importsIn } from "./imports.ts";
import type { Language } from "./languages.ts";

const SLASH_COMMENTS = /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/;
const HASH_COMMENTS = /(?<![$\\])#.*/;
const QUOTED = /"(?:\\[\s\S]|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'/;
const TRIPLE_QUOTED = /"""[\s\S]*?(?:"""|$)|'''[\s\S]*?(?:'''|$)/;
const HEREDOC = /<<[<~-]?['"]?(?<tag>[A-Z_]{2,})\b[\s\S]*?(?:\n[ \t]*\k<tag>\b|$)/;
const REGEX_LITERAL = /(?<=[(,=:!&|?~] ?|=> ?|\breturn )\/(?:\\.|\[(?:\\.|[^\]\\\n]){0,200}\]|[^/\\\n[]){1,400}\//;

function syntax(comments: RegExp[], strings: RegExp[]): RegExp {
  const anyOf = (patterns: RegExp[]): string => patterns.map(({ source }) => source).join("|");
  return new RegExp(`(?<comment>${anyOf(comments)})|(?<!\\\\)(?:${anyOf(strings)})`, "g");
}

const C_LIKE = syntax([SLASH_COMMENTS], [TRIPLE_QUOTED, QUOTED]);
const SCRIPT = syntax(
  [HASH_COMMENTS, /\n=(?:begin|pod|head1)[\s\S]*?(?:\n=(?:end|cut)|$)/],
  [TRIPLE_QUOTED, HEREDOC, QUOTED, REGEX_LITERAL],
);
const SYNTAX: Partial<Record<Language, RegExp>> = {
  js: syntax([SLASH_COMMENTS, /<!--[\s\S]*?(?:-->|$)/], [QUOTED, /`(?:\\[\s\S]|[^`\\])*`/, REGEX_LITERAL]),
  python: syntax([HASH_COMMENTS], [TRIPLE_QUOTED, QUOTED]),
  go: syntax([SLASH_COMMENTS], [QUOTED, /`[^`]*`/]),
  rust: syntax([SLASH_COMMENTS], [/\br(?<tag>#*)"[\s\S]*?(?:"\k<tag>|$)/, /"(?:\\[\s\S]|[^"\\])*"|'(?:\\.|[^'\\])'/]),
  php: syntax([SLASH_COMMENTS, /#(?!\[).*/], [HEREDOC, /"(?:\\[\s\S]|[^"\\])*"|'(?:\\[\s\S]|[^'\\])*'/]),
  lua: syntax([/--\[\[[\s\S]*?(?:\]\]|$)|--.*/], [/\[\[[\s\S]*?(?:\]\]|$)/, QUOTED]),
  ruby: SCRIPT,
  elixir: SCRIPT,
  perl: SCRIPT,
  shell: syntax([HASH_COMMENTS], [HEREDOC, QUOTED]),
  config: syntax([/(?<!\S)#.*|<!--[\s\S]*?(?:-->|$)/], [QUOTED]),
};

/** Code inside a string: `${a}`, `#{a}`, `\(a)` and the shell's `$(a)`. */
const INTERPOLATION = /([$#]\{[^{}\n]*\}|[\\$]\([^()\n]*\))/;
/** The same in Python's f"{a}" and C#'s $"{a}". */
const FORMAT_FIELD = /(\{[^{}\n]*\})/;

/** A place where a name stands in code. */
export interface Mention {
  /** Counted from 1. */
  readonly line: number;
  /** The code on its line, to its left and right. */
  readonly before: string;
  readonly after: string;
}

/** A file of code, read by patterns that need no parser for its language. */
export class Source {
  readonly path: string;
  readonly language: Language;
  /** As written, with LF for line ends. */
  readonly content: string;
  /** With comments blanked out. Every character keeps its place. */
  readonly text: string;
  /** With strings blanked out as well. */
  readonly code: string;
  readonly lines: readonly string[];
  /** Roughly, in memory. */
  readonly bytes: number;
  #definitions: Definition[] | undefined;
  #imports: Import[] | undefined;
  readonly #mentions = new Map<string, Mention[]>();

  constructor(path: string, language: Language, content: string) {
    this.path = path;
    this.language = language;
    const whole = content.replace(/^\ufeff/, "").replaceAll("\r\n", "\n");
    const [text, code]: [string[], string[]] = [[], []];
    let end = 0;
    for (const { 0: token, index, groups } of whole.matchAll(SYNTAX[language] ?? C_LIKE)) {
      const between = whole.slice(end, index);
      text.push(between, groups?.comment ? blank(token) : token);
      code.push(between, groups?.comment ? blank(token) : blankString(token, between.slice(-3), language));
      end = index + token.length;
    }
    this.content = whole;
    this.text = [...text, whole.slice(end)].join("");
    this.code = [...code, whole.slice(end)].join("");
    this.bytes = whole.length * 5;
    this.lines = this.code.split("\n");
  }

  get definitions(): readonly Definition[] {
    this.#definitions ??= definitionsIn(this);
    return this.#definitions;
  }

  get imports(): readonly Import[] {
    this.#imports ??= importsIn(this);
    return this.#imports;
  }

  defines(name: string): boolean {
    return this.definitions.some((definition) => definition.name === name);
  }

  /** `name` consists of word characters. */
  mentions(name: string): readonly Mention[] {
    const known = this.#mentions.get(name) ?? this.#find(name);
    this.#mentions.set(name, known);
    return known;
  }

  #find(name: string): Mention[] {
    if (!this.code.includes(name)) return [];
    const word = new RegExp(`(?<![\\w$])${name}(?!\\w)`, "g");
    return this.lines.flatMap((code, index) =>
      [...(code.includes(name) ? code.matchAll(word) : [])].map(({ index: start }) => ({
        line: index + 1,
        before: code.slice(Math.max(0, start - 200), start),
        after: code.slice(start + name.length, start + name.length + 200),
      })),
    );
  }
}

function blank(text: string): string {
  return text.replace(/.+/g, (line) => " ".repeat(line.length));
}

/** Keeps a quote where the string starts, so that the line does not pass for an empty one. */
function blankString(token: string, prefix: string, language: Language): string {
  const isFormat = /(\b(f|rf|fr)|\$@?)$/i.test(prefix);
  const interpolates = language === "js" ? token[0] === "`" : token[0] === '"' && language !== "python";
  const parts = isFormat || interpolates ? token.split(isFormat ? FORMAT_FIELD : INTERPOLATION) : [token];
  const blanked = parts.map((part, index) => (index % 2 === 1 ? part : blank(part))).join("");
  return `"${blanked.slice(1)}`;
}
