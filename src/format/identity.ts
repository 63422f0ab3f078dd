const KEY_LENGTH = 11;
const ID_LENGTH = 8;

/** An id as it is given, without the brackets in which news prints it. */
export function bareId(given: string): string {
  return given.trim().replace(/^\[|\]$/g, "");
}

/** Ids are shown to models and people, so a stored one counts only if it is short and plain. */
export function isId(value: unknown): value is string {
  return typeof value === "string" && /^(?:[A-Za-z\d][\w-]{0,15}|[a-z\d][a-z\d-]{0,35})$/.test(value);
}

export function isKey(value: unknown): value is string {
  return typeof value === "string" && /^[a-z\d]{11}$/.test(value);
}

export function freshId(): string {
  return Math.floor(Math.random() * 36 ** ID_LENGTH)
    .toString(36)
    .padStart(ID_LENGTH, "0");
}

export function idFromKey(key: string): string {
  return key.slice(-ID_LENGTH);
}

/** What no formatter changes: letters, digits and emoji. */
export function essence(text: string): string {
  return text.replace(/[^\p{L}\p{M}\p{N}\p{So}]+/gu, "").normalize("NFC");
}

const LINE_ENDS = ["\n", "\r", "\u2028", "\u2029"];

/** Formatters renumber lists and respell the numbers in fenced code, so those are no part of a body's wording. */
export function unformatted(body: string): string {
  const isOneLine = !LINE_ENDS.some((end) => body.includes(end));
  if (isOneLine && !/^[ \t>*+-]{0,40}\d/.test(body)) return body;
  const text = body.replace(/^[ \t>*+-]{0,40}(?:\d{1,9}[.)][ \t]{1,4}){1,8}/gm, "");
  if (!text.includes("\n```")) return text;
  const respell = (code: string): string => code.toLowerCase().replace(/\b0(?=\.)|(?<=\.\d{0,20})0{1,20}\b/g, "");
  return text
    .split("```")
    .map((part, index) => (index % 2 ? respell(part) : part))
    .join("");
}

/** Anything but ASCII, dashes and quotes, Han and Hangul syllables, which are told apart without Unicode's tables. */
const NEEDS_TABLES = /[^\t-~\u2000-\u203f\u4e00-\u9fff\uac00-\ud7a3]/;

/** A hash of the essence of each field. */
export function keyOf(fields: readonly string[]): string {
  const texts = fields.map((field) => (NEEDS_TABLES.test(field) ? essence(field) : field));
  return keyOfNumber(hashOf(texts, false));
}

/** A hash of every character of each field. */
export function exactKeyOf(fields: readonly string[]): string {
  return keyOfNumber(hashOf(fields, true));
}

/** The same of one text, as a number. */
export function numberOfText(text: string): number {
  return hashOf([text], true);
}

const DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz";

/** An entry's key, and any hash of the same kind, is a number of 53 bits written in base 36. */
export function numberOfKey(key: string): number {
  return Number.parseInt(key, 36);
}

/** For a number this large, `toString(36)` takes longer than hashing a stream line does. */
export function keyOfNumber(number: number): string {
  const codes = new Array<number>(KEY_LENGTH);
  for (let at = KEY_LENGTH - 1, rest = number; at >= 0; at--) {
    const above = Math.floor(rest / 36);
    codes[at] = DIGITS.charCodeAt(rest - 36 * above);
    rest = above;
  }
  return String.fromCharCode(...codes);
}

/** Whether a character is in ASCII or General Punctuation, and is no letter or digit. */
function isSign(code: number): boolean {
  const letter = code | 0x20;
  return code < 0x80 ? (letter < 0x61 || letter > 0x7a) && (code < 0x30 || code > 0x39) : code >> 6 === 0x80;
}

/** 53 bits from two multiplicative lanes. */
function hashOf(texts: readonly string[], heedsSigns: boolean): number {
  let high = 0x811c9dc5;
  let low = 0x2545f491;
  // U+FFFF stands for the border between fields. One new string is also far quicker to read than slices of a file's.
  const text = `${texts.join("\uffff")}\uffff`;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    if (!heedsSigns && isSign(code)) continue;
    high = Math.imul(high ^ code, 0x9e3779b1);
    high ^= high >>> 15;
    low = Math.imul(low ^ code, 0x85ebca6b);
    low ^= low >>> 13;
  }
  const mixed = Math.imul(high ^ (low >>> 16), 0xc2b2ae35) >>> 11;
  return mixed * 2 ** 32 + (low >>> 0);
}
