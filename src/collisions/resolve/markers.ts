import { toBytes, type Version } from "../../git/objects.ts";
import type { Clash, FileConflict, FileState } from "./file-state.ts";

/** What the markers call the two sides. */
export type Labels = readonly [ours: string, theirs: string];

/** What to call the two parts of one conflict. Either side may have written the first part of a clash. */
export function labelsOf(sides: Labels, clash: Clash | undefined): Labels {
  if (!clash) return sides;
  const over = clash.over.map((name) => `, as resolved by ${name}`).join("");
  return [currentWork(sides) + over, `earlier resolution by ${clash.by}`];
}

function currentWork([ours, theirs]: Labels): string {
  return `current work of ${ours} and ${theirs}`;
}

/** Whether the line starts a conflict that was written with these labels. */
export function isOpening(line: string, sides: Labels): boolean {
  return line === `<<<<<<< ${sides[0]}` || line.startsWith(`<<<<<<< ${currentWork(sides)}`);
}

/** The file as a working tree shows it: with markers, or where those cannot be, as the first side that has it. */
export function shownVersion(state: FileState, labels: Labels): Version | null {
  if (state.kind === "merged") return state.version;
  if (state.kind === "whole") return state.stages[1] ?? state.stages[2];
  const parts = state.chunks.map((chunk) => (typeof chunk === "string" ? chunk : withMarkers(chunk, labels)));
  return { mode: state.mode, content: parts.join("") };
}

/** Git's `zdiff3` style: with the base, and without the lines at the edges on which the sides agree. */
export function withMarkers(conflict: FileConflict, sides: Labels): string {
  const [ourName, theirName] = labelsOf(sides, conflict.clash);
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

const MARKER = /^(?:[<|>]{7}(?: .*)?|={7})$/;

/** The number of the first line that is a leftover marker. Those that the sides' own text has are content. */
export function leftoverMarker(text: string, sides: readonly string[]): number | undefined {
  const split = (each: string): string[] => each.split(/\r?\n/);
  const content = new Set(sides.flatMap((side) => split(side).filter((line) => MARKER.test(line))));
  const isUnderline = (line: string, above = ""): boolean => line[0] === "=" && /^[A-Z][\w ]{6}$/.test(above);
  const index = split(text).findIndex(
    (line, at, lines) => MARKER.test(line) && !content.has(line) && !isUnderline(line, lines[at - 1]),
  );
  return index < 0 ? undefined : index + 1;
}
