// Adding and removing are exact inverses here, which jsonc-parser's own `modify` is not: it reformats nearby lines.
import { createScanner, type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";

/** The root, or nothing for a file of only space and comments. Throws where the text is not JSON with comments. */
export function parseJson(text: string): Node | undefined {
  const errors: ParseError[] = [];
  const root = parseTree(text.replace(/^\uFEFF/, " "), errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [first] = errors;
  if (!first) return root;
  const line = text.slice(0, first.offset).split("\n").length;
  throw new Error(`it is not valid JSON (${printParseErrorCode(first.error)} on line ${line})`);
}

/** Of two equal keys the last counts, as it does for the host. */
export function nodeAt(root: Node | undefined, path: readonly string[]): Node | undefined {
  let node = root;
  for (const key of path) {
    if (node?.type !== "object") return undefined;
    node = node.children?.findLast((property) => property.children?.[0]?.value === key)?.children?.[1];
  }
  return node;
}

export const lineEnding = (text: string): string => (text.includes("\r\n") ? "\r\n" : "\n");

/** Adds `value` as the last child of an array, or with `key` of an object, in the file's own style. */
export function addChild(text: string, parent: Node, value: unknown, key?: string): string {
  const eol = lineEnding(text);
  const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const outer = indentAt(text, parent.offset);
  const label = key === undefined ? "" : `${JSON.stringify(key)}: `;
  const onOwnLines = (indent: string): string =>
    `\n${label}${JSON.stringify(value, null, unit)}`.replaceAll("\n", eol + indent);
  const at = endOfContent(text, end(parent) - 1);
  const last = parent.children?.at(-1);
  if (!last) return splice(text, at, at, onOwnLines(outer + unit) + (at === parent.offset + 1 ? eol + outer : ""));

  const inline = !text.slice(parent.offset, end(parent)).includes("\n");
  const child = inline ? ` ${label}${JSON.stringify(value)}` : onOwnLines(indentAt(text, last.offset));
  if (commaAfter(text, last) !== undefined) return splice(text, at, at, `${child},`);
  return splice(splice(text, at, at, child), end(last), end(last), ",");
}

/** Removes an array's item, or the property whose value `node` is. */
export function removeChild(text: string, node: Node): string {
  const child = node.parent?.type === "property" ? node.parent : node;
  const parent = child.parent as Node;
  const previous = parent.children?.[parent.children.indexOf(child) - 1];
  const following = commaAfter(text, child);
  let start = endOfContent(text, child.offset);
  // What follows on the child's last line must not slide into a `//` comment above it.
  const above = text.slice(previous ? end(previous) : parent.offset, start).match(/\/\*.*?\*\/|\/\/[^\n]*|,/gs);
  if (above?.at(-1)?.startsWith("//") && !/^,?\r?\n/.test(text.slice(end(child)))) start = child.offset;
  if (following !== undefined) return splice(splice(text, following, following + 1), start, end(child));
  if (previous) {
    const preceding = commaAfter(text, previous) as number;
    return splice(splice(text, start, end(child)), preceding, preceding + 1);
  }
  const closing = lineEnding(text) + indentAt(text, parent.offset);
  const padded = start === parent.offset + 1 && text.startsWith(closing, end(child));
  return splice(text, start, end(child) + (padded ? closing.length : 0));
}

export function replaceValue(text: string, node: Node, value: unknown): string {
  return splice(text, node.offset, end(node), JSON.stringify(value));
}

function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(end(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}

const end = (node: Node): number => node.offset + node.length;
const endOfContent = (text: string, before: number): number => text.slice(0, before).trimEnd().length;
const splice = (text: string, from: number, to: number, insert = ""): string =>
  text.slice(0, from) + insert + text.slice(to);

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1))?.[0] ?? "";
}
