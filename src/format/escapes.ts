/**
 * Text that a reader could take for structure gets one more backslash, which Markdown does not show. Reading takes one
 * away at the same places, so any text comes back exactly, and all other backslashes stay as they were written.
 */

/** A heading's bracket, and the start of a comment. */
const INLINE = /(##[ \t]{0,600}(?=\\*\[)|<(?=\\*!--))(\\?)/g;
/** Headings, rules and conflict markers. */
const LINE_START =
  /((?:^|\n)[^\S\n]*)(?=\\*(?:#|---|\*\*\*|___|- - -|\* \* \*|[-*_][-*_ \t]*\r*(?:\n|$)|<{7}|={7}|\|{7}|>{7}|(?:> ){6}))(\\?)/g;
const FENCE = /((?:^|\n)[-*+>\d.) \t]*)(?=\\*(?:```|~~~))(\\?)/g;
const CLOSED_FENCE = /((?<=^|\n)```[\w-]*\n(?:(?![^\n]*(?:```|~~~))[^\n]*\n)*?```(?=\n|$))/;

export function escapeTitle(title: string): string {
  return title.replace(INLINE, "$1\\$2");
}

export function unescapeTitle(title: string): string {
  return /[#< \t]\\+[[!]/.test(title) ? title.replace(INLINE, "$1") : title;
}

export function escapeBody(body: string): string {
  const parts = escapeTitle(body).replace(LINE_START, "$1\\$2").split(CLOSED_FENCE);
  // A fence that does not close would take in the rest of the file.
  return parts.map((part, index) => (index % 2 ? part : part.replace(FENCE, "$1\\$2"))).join("");
}

export function unescapeBody(body: string): string {
  if (!/\n|^[-*+>\d.)\s]*\\/.test(body)) return unescapeTitle(body);
  return unescapeTitle(body.replace(FENCE, "$1").replace(LINE_START, "$1"));
}

/** JSON that can neither end its comment nor hold a heading. */
export function commentJson(value: unknown): string {
  return JSON.stringify(value).replace(/[<>]|(?<=-)-|(?<=#)#/g, (sign) => `\\u00${sign.charCodeAt(0).toString(16)}`);
}
