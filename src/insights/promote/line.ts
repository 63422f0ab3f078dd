import { oneLine } from "../../format/harmless.ts";
import type { Card } from "../card-text.ts";

// A promoted insight is one list item, which ends in a comment with its id.

export const HEADING = "## Learned in agent sessions";
const MARKER = /<!-- khala:([a-z\d]{8}) -->[ \t]*$/gm;
const MOST_PATHS = 4;

export function markerOf(id: string): string {
  return `<!-- khala:${id} -->`;
}

export function promotedIn(text: string): string[] {
  return Array.from(text.matchAll(MARKER), ([, id = ""]) => id);
}

/** The item without its marker. */
export function itemOf({ entry, paths }: Pick<Card, "entry" | "paths">): string {
  const [title, body] = [oneLine(entry.title), oneLine(entry.body)];
  const sentence = `${title}${/[.!?:。]$/.test(title) || !body ? "" : ":"} ${body}`.trim();
  const unnamed = paths.filter((path) => !sentence.includes(path)).slice(0, MOST_PATHS);
  const about = unnamed.length > 0 ? ` (${unnamed.map((path) => `\`${oneLine(path)}\``).join(", ")})` : "";
  return `- ${asText(sentence + about)}`;
}

/**
 * Markdown that only reads as its words: `@path` would import a file, `<` could open a comment or a tag, and `![` would
 * load an image. Code in single backticks stays, unless an `@` starts a word in it, which some agents import even there.
 */
function asText(text: string): string {
  const escaped = (plain: string): string => plain.replace(/[@<`]|\\(?=[!-/:-@[-`{-~]|$)|(?<=!)\[/g, "\\$&");
  const parts = text.split(/((?<!`)`[^`]+`(?!`))/);
  const inline = parts.map((part, index) => (index % 2 === 1 && !/\s@/.test(part) ? part : escaped(part))).join("");
  // At the start of an item these would begin a heading, a quote, a list or a fence.
  return inline.replace(/^[#>~[+*-]/, "\\$&").replace(/^(\d+)([.)] )/, "$1\\$2");
}
