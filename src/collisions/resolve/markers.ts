import { toBytes, type Version } from "../../git/objects.ts";
import type { Conflict } from "../../git/three-way.ts";
import type { FileState } from "./file-state.ts";

/** What the markers call the two sides. */
export type Labels = readonly [ours: string, theirs: string];

/** The file as a working tree shows it: with markers, or where those cannot be, as the first side that has it. */
export function shownVersion(state: FileState, labels: Labels): Version | null {
  if (state.kind === "merged") return state.version;
  if (state.kind === "whole") return state.stages[1] ?? state.stages[2];
  const parts = state.chunks.map((chunk) => (typeof chunk === "string" ? chunk : withMarkers(chunk, labels)));
  return { mode: state.mode, content: parts.join("") };
}

/** Git's `zdiff3` style: with the base, and without the lines at the edges on which the sides agree. */
export function withMarkers(conflict: Conflict, [ourName, theirName]: Labels): string {
  const end = /\r\n/.test(conflict.ours || conflict.theirs) ? "\r\n" : "\n";
  const [ours, theirs] = [linesIn(conflict.ours), linesIn(conflict.theirs)];
  const shortest = Math.min(ours.length, theirs.length);
  let [before, after] = [0, 0];
  while (before < shortest && ours[before] === theirs[before]) before++;
  while (before + after < shortest && ours.at(-1 - after) === theirs.at(-1 - after)) after++;
  const closed = (text: string): string => (text === "" || text.endsWith("\n") ? text : text + end);
  const middle = (lines: string[]): string => closed(lines.slice(before, lines.length - after).join(""));
  return [
    ...ours.slice(0, before),
    `<<<<<<< ${toBytes(ourName)}${end}${middle(ours)}`,
    `||||||| base${end}${closed(conflict.base)}`,
    `=======${end}${middle(theirs)}`,
    `>>>>>>> ${toBytes(theirName)}${end}`,
    ...ours.slice(ours.length - after),
  ].join("");
}

/** Each with its line break. */
export function linesIn(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}

const MARKER = /^(?:[<|>]{7}(?: .*)?|={7})\r?$/;

/** The number of the first line that is a marker too many. A file may hold such lines as content: those are `allowed`. */
export function leftoverMarker(text: string, allowed: readonly string[], isUnderlineFine: boolean): number | undefined {
  const known = new Set(allowed.flatMap((each) => each.split("\n").filter((line) => MARKER.test(line))));
  const isLeftover = (line: string): boolean =>
    MARKER.test(line) && !known.has(line) && !(isUnderlineFine && line[0] === "=");
  const index = text.split("\n").findIndex(isLeftover);
  return index < 0 ? undefined : index + 1;
}
