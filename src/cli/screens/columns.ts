import { eastAsianWidth } from "get-east-asian-width";
import { oneLine } from "../../format/harmless.ts";

let segmenter: Intl.Segmenter | undefined;

/** A segmenter is slow to start, and plain text needs none. */
function glyphsOf(text: string): string[] {
  if (/^[ -~…]*$/.test(text)) return [...text];
  segmenter ??= new Intl.Segmenter();
  return Array.from(segmenter.segment(text), ({ segment }) => segment);
}

function glyphWidth(glyph: string): number {
  if (/\p{Emoji_Presentation}|\p{Emoji}\ufe0f/u.test(glyph)) return 2;
  const base = glyph.match(/[^\p{Mn}\p{Me}\p{Cf}]/u)?.[0].codePointAt(0);
  return base === undefined ? 0 : eastAsianWidth(base) + (glyph.slice(1).match(/[\p{Mc}\uff9e\uff9f]/gu)?.length ?? 0);
}

/** The terminal columns that text without controls takes. */
export function widthOf(text: string): number {
  return glyphsOf(text).reduce((width, glyph) => width + glyphWidth(glyph), 0);
}

/** Any text as one harmless line of at most this many columns. */
export function within(text: string, columns: number): string {
  const line = oneLine(text.slice(0, 2000)).replaceAll("\t", " ");
  if (widthOf(line) <= columns) return line;
  let room = columns - 1;
  const kept = glyphsOf(line).filter((glyph) => {
    room -= glyphWidth(glyph);
    return room >= 0;
  });
  return columns > 0 ? `${kept.join("").trimEnd()}…` : "";
}

/** Exactly this many columns. */
export function cell(text: string, columns: number): string {
  const line = within(text, columns);
  return line + " ".repeat(Math.max(0, columns - widthOf(line)));
}

/** The width of a column that holds these texts. */
export function widest(texts: readonly string[], most: number): number {
  return Math.max(0, ...texts.map((text) => widthOf(within(text, most))));
}
