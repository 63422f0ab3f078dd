// Whether a change is still in a file. Contents are latin1, and undefined stands for no file.

type Content = string | undefined;

/** `rewritten`: other lines stand where the change's were, which is how work moves on. */
export type Survival = "whole" | "part" | "rewritten" | "none";

/** With none of this many lines left, a file was written over and not edited. */
const OVERWRITTEN_LINES = 5;

/** How much of the change from `base` to `work` is in `now`. */
export function survivalOf(base: Content, work: Content, now: Content): Survival {
  if (isSame(now, work)) return "whole";
  if (now === undefined || isSame(now, base)) return "none";
  if (work === undefined || work.includes("\0")) return "rewritten";
  const [before, after, current] = [linesOf(base), linesOf(work), linesOf(now)];
  const [inBase, inWork, inNow] = [countsOf(before), countsOf(after), countsOf(current)];
  const gain = (counts: Map<string, number>, line: string): number => (counts.get(line) ?? 0) - (inBase.get(line) ?? 0);
  const changed = [...new Set([...before, ...after])].filter((line) => gain(inWork, line) !== 0);
  const left = changed.filter((line) => gain(inWork, line) * gain(inNow, line) > 0);
  if (left.length === changed.length) return "whole";

  const added = new Set(changed.filter((line) => gain(inWork, line) > 0));
  const isNovel = (line: string): boolean => !inBase.has(line) && !inWork.has(line);
  const hasAddedLine = left.some((line) => added.has(line));
  if (now === "" || (added.size >= OVERWRITTEN_LINES && !hasAddedLine && !hasWordsOf(added, now))) return "none";
  // A small change goes with its whole file, although the lines that it removed stay away.
  const isReplaced =
    after.length >= OVERWRITTEN_LINES && after.filter((line) => inNow.has(line)).length < after.length / 5;
  if (isReplaced && !hasAddedLine && !hasWordsOf(new Set(after), now)) return "none";
  if (left.length > 0) return current.some(isNovel) ? "rewritten" : "part";
  const places = placesOf(after, inBase, (line) => added.has(line));
  return [...placesOf(current, inBase, isNovel)].some((place) => places.has(place)) ? "rewritten" : "none";
}

export function isSame(a: Content, b: Content): boolean {
  return a === b || a?.replaceAll("\r\n", "\n") === b?.replaceAll("\r\n", "\n");
}

/** Without what a formatter changes. */
function linesOf(content: Content): string[] {
  return (content ?? "")
    .replace(/[ \t\r"'`;,]/g, "")
    .split("\n")
    .filter(Boolean);
}

function countsOf(lines: readonly string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const line of lines) counts.set(line, (counts.get(line) ?? 0) + 1);
  return counts;
}

/** A formatter or a rename can change every line, and leaves most words. */
function hasWordsOf(lines: ReadonlySet<string>, content: string): boolean {
  const wordsIn = (text: string): Set<string> => new Set(text.match(/\w+/g));
  const present = wordsIn(linesOf(content).join("\n"));
  const words = [...wordsIn([...lines].join("\n"))];
  return words.filter((word) => present.has(word)).length > words.length / 2;
}

/** For each line that passes the test, the last line before it that the base has. */
function placesOf(
  lines: readonly string[],
  inBase: ReadonlyMap<string, number>,
  test: (line: string) => boolean,
): Set<string> {
  const places = new Set<string>();
  let place = "";
  for (const line of lines) {
    if (test(line)) places.add(place);
    else if (inBase.has(line)) place = line;
  }
  return places;
}
