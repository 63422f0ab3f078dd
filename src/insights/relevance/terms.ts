import { stem } from "./stem.ts";

/** Kana, Han and Hangul. Ranges compile far faster than Unicode properties, and every process pays for that. */
export const CJK = "\\u3005\\u3041-\\u30fa\\u30fc\\u3400-\\u9fff\\uac00-\\ud7a3";
/** ASCII letters and digits, and the blocks of the other alphabets. */
export const LETTER = "0-9A-Za-z\\xc0-\\xd6\\xd8-\\xf6\\xf8-\\u0963\\u0966-\\u1fff";

const WORD = new RegExp(`[${LETTER}]+(?:[_-][${LETTER}]+)*|[${CJK}]+`, "g");
const PART_BREAK = /[_-]|(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})/;
const COMPOUND = /[_-]|.[A-Z]/;

const isAscii = (text: string): boolean => !/[\x80-\uffff]/.test(text);

/** The text without accents, and with one spelling for full-width, half-width and decomposed letters. */
export function fold(text: string): string {
  if (isAscii(text)) return text;
  return text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .normalize("NFC");
}

/** The words of a folded text. A word is a whole identifier in any case style, or a run of CJK characters. */
export function wordsOf(text: string): string[] {
  return text.match(WORD) ?? [];
}

export function isCjk(word: string): boolean {
  return word.charCodeAt(0) > 0x3000;
}

/** The words inside an identifier, in lower case. */
export function partsOf(word: string): string[] {
  return COMPOUND.test(word) ? word.split(PART_BREAK).map((part) => part.toLowerCase()) : [word.toLowerCase()];
}

export function pairsOf(run: string): string[] {
  const pairs = [];
  for (let at = 1; at < run.length; at++) pairs.push(run.slice(at - 1, at + 1));
  return pairs;
}

/** All that a word can be found by: its parts and their join, or in CJK each character and each pair of them. */
export function termsOf(word: string): string[] {
  if (isCjk(word)) return [...word, ...pairsOf(word)];
  const parts = partsOf(word);
  return (parts.length > 1 ? [...parts, parts.join("")] : parts).map(stem);
}

/** Matches inside every word that has one of these terms, and inside few others. */
export function finderOf(terms: readonly string[]): RegExp {
  const needles = terms.map((term) => [...term.slice(0, 12).replace(/(?<=.)i$/, "")].join(isCjk(term) ? "" : "[_-]?"));
  return new RegExp(needles.join("|"), terms.every(isAscii) ? "gi" : "giu");
}

/** Matches every text that may have one of these terms, before it is folded. */
export function sieveOf(terms: readonly string[]): RegExp {
  const { source, flags } = finderOf(terms);
  return new RegExp(`${source}|[^\\0-\\x7f]`, flags.replace("g", ""));
}
