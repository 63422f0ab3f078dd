import type { LineRange } from "../../collisions/compare/regions.ts";
import { isText } from "../../collisions/resolve/file-state.ts";
import { shorten } from "../../format/limits.ts";
import { isSecretFile } from "../../format/secret-files.ts";
import { redact } from "../../format/secrets.ts";
import { toText, type Version } from "../../git/objects.ts";
import type { Excerpt } from "../api.ts";

const CONTEXT_LINES = 2;
const MOST_LINES = 2000;
const LINE_LENGTH = 400;

export function linesOf(text: string): string[] {
  return text.replace(/\r?\n$/, "").split(/\r?\n/);
}

export function withheld(path: string, note: string): Excerpt {
  return { path, marked: [], passages: [], note };
}

/** `names` are all that the file goes by, since a secret stays one after a rename. Without `marked`, all of it is shown. */
export function excerptOf(
  path: string,
  version: Version | null,
  marked: readonly LineRange[],
  names: readonly string[],
): Excerpt {
  if (names.some(isSecretFile)) return withheld(path, "It is named like a secret, so it is not shown.");
  if (!version) return withheld(path, "The file is deleted.");
  if (!isText(version)) return withheld(path, "It is not a text file.");
  // The whole file is redacted, since a secret cannot be recognised from some of its lines.
  const text = toText(version.content);
  const lines = linesOf(redact(text).text);
  if (lines.length !== linesOf(text).length) {
    return withheld(path, "It holds a secret of several lines, so it is not shown.");
  }

  const passages: { first: number; lines: string[] }[] = [];
  let [next, room] = [1, MOST_LINES];
  for (const [from, to] of marked.length > 0 ? marked.toSorted(([a], [b]) => a - b) : [[1, lines.length] as const]) {
    const first = Math.max(next, from - CONTEXT_LINES);
    const wanted = lines.slice(first - 1, to + CONTEXT_LINES);
    const shown = wanted.slice(0, Math.max(0, room)).map((line) => shorten(line, LINE_LENGTH));
    const adjoining = first === next ? passages.at(-1) : undefined;
    if (adjoining) adjoining.lines.push(...shown);
    else if (shown.length > 0) passages.push({ first, lines: shown });
    [next, room] = [first + wanted.length, room - wanted.length];
  }
  return {
    path,
    marked,
    passages,
    note: room < 0 ? `${-room} more lines are left out. khala changes has them.` : null,
  };
}
