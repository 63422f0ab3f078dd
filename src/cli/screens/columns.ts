import stringWidth from "string-width";
import { oneLine } from "../../format/harmless.ts";

/** The terminal columns that text takes. */
export const widthOf: (text: string) => number = stringWidth;

/** Any text as one harmless line of at most this many columns. */
export function within(text: string, columns: number): string {
  const line = oneLine(text.slice(0, 2000)).replaceAll("\t", " ");
  if (widthOf(line) <= columns) return line;
  let kept = "";
  let room = columns - 1;
  for (const { segment } of new Intl.Segmenter().segment(line)) {
    room -= widthOf(segment);
    if (room < 0) break;
    kept += segment;
  }
  return columns > 0 ? `${kept.trimEnd()}…` : "";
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
