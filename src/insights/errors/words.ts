import { isGrammar } from "../relevance/common-words.ts";
import { CJK, LETTER } from "../relevance/terms.ts";
import { kindOfCode, STOCK_WORDS } from "./vocabulary.ts";

/** A word of an error message or of an insight. A whole path or identifier is one word. */
export interface Word {
  readonly text: string;
  /** Equal for words that stand for the same: in any case, a file in any folder, and any two numbers. */
  readonly key: string;
  readonly start: number;
  readonly end: number;
  /** What stands between it and the word before. */
  readonly gap: string;
  /** A path, an identifier, an option, a status, or a single word in quotes. */
  readonly isName: boolean;
}

/** A sign between quotes is a word too: "Unexpected token '<'". */
const WORD = new RegExp(
  `[@.]?[${LETTER}_]+(?:(?:[./\\\\][-./\\\\]*|-|'(?=t\\b))[${LETTER}_@]+)*|[${CJK}]+|(?<= ')[^\\w\\s']{1,3}(?=')`,
  "g",
);
const NAME_SHAPE = /[_/\\@]|\.[A-Za-z]|[a-z][A-Z]|[A-Za-z]\d/;
/** The package or class before an exception or a test, which people leave out. */
const QUALIFIER = /^.*\.(?=\w+(?:Error|Exception)$|test\w{3})|^[a-z_.]+\.(?=(?:[A-Z][a-z]+){2,}$)/;
/** Ports, lines and durations vary from run to run, but a number after one of these is the error. */
const BEFORE_STATUS = /\b(?:code|status|exit|errno|error|signal|http):? $/i;

export function wordsIn(text: string): Word[] {
  let end = 0;
  return Array.from(text.matchAll(WORD), ({ 0: whole, index: start }) => {
    const gap = text.slice(end, start);
    end = start + whole.length;
    const word = whole.replace(QUALIFIER, "");
    const isStatus = /^\d+$/.test(word) && BEFORE_STATUS.test(text.slice(Math.max(0, start - 10), start));
    const isNumber = !isStatus && /^\.?\d/.test(word);
    const isQuoted = /['"`‘“]$/.test(gap) && /['"`’”]/.test(text[end] ?? "");
    const isOption = /[\s'"`]--?$/.test(gap);
    const key = isNumber ? "0" : word.replace(/.*[/\\]/, "").toLowerCase();
    const isName = !isNumber && !kindOfCode(word) && (isStatus || isQuoted || isOption || NAME_SHAPE.test(word));
    return { text: word, key, start, end, gap, isName };
  });
}

/** Neither grammar nor a number. */
export function hasMeaning({ key }: Word): boolean {
  return key !== "0" && !isGrammar(key) && !key.endsWith("n't");
}

/** Whether it tells one error from another. */
export function isTelling(word: Word): boolean {
  return hasMeaning(word) && word.key.length > 1 && !STOCK_WORDS.has(word.key) && !kindOfCode(word.text);
}

/** An error's name in words, such as `heap-use-after-free` or `(non-fast-forward)`. */
export function isLabel({ text, gap }: Word): boolean {
  return /^[a-z]+(?:-[a-z]+){2,}$/.test(text) && /(?:[([]|: )$/.test(gap);
}

/** An environment variable, or a constant. */
export function isVariable({ text }: Word): boolean {
  return /^[A-Z]{2,}(?:_[A-Z\d]+)+$/.test(text);
}
