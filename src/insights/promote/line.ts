import { LINE_BREAK, oneLine } from "../../format/harmless.ts";
import type { Card } from "../card-text.ts";

// A promoted insight is one list item, whose first line ends in a comment with its id.

export const HEADING = "## Learned in agent sessions";
const MARKER = /<!-- khala:([a-z\d]{8}) -->[ \t]*$/gm;
const MOST_PATHS = 4;

export function marked(item: string, id: string): string {
  return item.replace(/$/m, ` <!-- khala:${id} -->`);
}

export function promotedIn(text: string): string[] {
  return Array.from(text.matchAll(MARKER), ([, id = ""]) => id);
}

/** The item without its marker. A body of several lines keeps them, since two commands on one line are another command. */
export function itemOf({ entry, paths }: Pick<Card, "entry" | "paths">): string {
  const [title, body] = [oneLine(entry.title), oneLine(entry.body)];
  const lines = entry.body.split(LINE_BREAK).filter((line) => line.trim() !== "");
  const below = lines.length > 1 ? lines.map(continuation) : [];
  const sentence = `${title}${/[.!?:。]$/.test(title) || !body ? "" : ":"} ${below.length > 0 ? "" : body}`.trim();
  const unnamed = paths.filter((path) => !`${title} ${body}`.includes(path)).slice(0, MOST_PATHS);
  const about = unnamed.length > 0 ? ` (${unnamed.map((path) => `\`${oneLine(path)}\``).join(", ")})` : "";
  return [`- ${asText(sentence + about)}`, ...below].join("\n");
}

/** A further line of the item, with its own indentation and list marker. */
function continuation(line: string): string {
  const [start = ""] = /^[ \t]*(?:(?:[-*+]|\d+[.)]) (?=\w))?/.exec(line) ?? [];
  return `  ${start}${asText(oneLine(line.slice(start.length).trim()))}`;
}

/**
 * Markdown that only reads as its words: `@path` would import a file, `<` could open a comment or a tag, and `![` would
 * load an image. Code in single backticks stays, unless an `@` starts a word in it, which some agents import even there.
 */
function asText(text: string): string {
  const escaped = (plain: string): string => plain.replace(/[@<`]|\\(?=[!-/:-@[-`{-~]|$)|(?<=!)\[/g, "\\$&");
  const parts = text.split(/((?<!`)`[^`]+`(?!`))/);
  const inline = parts.map((part, index) => (index % 2 === 1 && !/\s@/.test(part) ? part : escaped(part))).join("");
  // At the start of a line these would begin a heading, a quote, a list or a fence.
  return inline.replace(/^[#=>~[+*-]/, "\\$&").replace(/^(\d+)([.)] )/, "$1\\$2");
}
