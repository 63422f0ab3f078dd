import type { ErrorLine } from "./printed.ts";
import { kindOfCode } from "./vocabulary.ts";
import { hasMeaning, isTelling, type Word } from "./words.ts";

/** An error line, ready to be compared. */
export interface Printed extends ErrorLine {
  readonly words: readonly Word[];
}

/** Words that an error line and an insight have in the same order. */
export interface Run {
  readonly line: Printed;
  /** The insight's title and body. */
  readonly text: string;
  /** All the insight's words, and the run's place among them. */
  readonly all: readonly Word[];
  readonly from: number;
  readonly to: number;
  /** Where it starts among the line's words. */
  readonly at: number;
}

/** Words between an error and what it is about, as in "ENOENT on .env". */
const LINKS = new Set("about at for from in of on open reading the to with".split(" "));

/** Whether the run is what the insight has between quotes, but for a word or two at either end. */
export function isWholeQuote({ text, all, from, to }: Run): boolean {
  const opens = all.slice(Math.max(0, from - 1), from + 1).some(({ gap }) => /(?:^|\s|\()["`'“]\W{0,3}$/.test(gap));
  return opens && all.slice(to - 1, to + 1).some(({ end }) => /^\W{0,3}["`'”]/.test(text.slice(end, end + 4)));
}

/** Whether the run is in a quoted message whose other words the output lacks: "spawn convert ENOENT" is not any ENOENT. */
export function contradictsQuote({ text, all, from }: Run, lines: readonly Printed[]): boolean {
  const place = all[from]?.start ?? 0;
  const quote = [...text.matchAll(/"[^"\n]+"|`[^`\n]+`/g)].find(
    ({ 0: quoted, index }) => index < place && place < index + quoted.length,
  );
  if (!quote) return false;
  const quoted = all.filter((word) => word.start > quote.index && word.end < quote.index + quote[0].length);
  const meant = quoted.filter((word) => hasMeaning(word) && word.key.length > 1);
  const lacking = meant.filter(({ key }) => !lines.some(({ words }) => words.some((word) => word.key === key)));
  return lacking.length > 0 && lacking.length * 3 >= meant.length;
}

/** What the insight's error is about, where the run stops short of that: `yaml` in "No module named 'yaml'". */
export function subjectOf(
  { line, all, from, to, at: printedAt }: Run,
  { isLinked }: { isLinked: boolean },
): Word | undefined {
  const [before, first] = [all[from - 1], all[from]];
  if (isLinked && before && first?.gap === ": " && !kindOfCode(before.text) && /["`/]/.test(before.gap)) return before;
  let at = to;
  while (isLinked && at < to + 2 && LINKS.has(all[at]?.key ?? "")) at++;
  if (LINKS.has(all[at - 1]?.key ?? "") && /^an?$/.test(all[at]?.key ?? "")) at++;
  const next = all[at];
  // Punctuation ends the message, and an absolute path differs from one checkout to the next.
  if (!next || !/^(?: \W{1,2})?:? \(?['"`‘]?[./-]*$/.test(next.gap) || /['"` ]\/$/.test(next.gap)) return undefined;
  const isAfterColon = next.gap === ": " && line.words[printedAt + to - from]?.gap === ": " && all[at + 1]?.gap !== " ";
  return next.isName || isAfterColon ? next : undefined;
}

/** Whether the two are one message with different words filled in: "type Decimal is not" and "type set is not". */
export function hasOtherSubject({ line, all, from, to, at }: Run): boolean {
  const printed = (place: number): Word | undefined => line.words[place + at - from];
  const isAlike = (place: number): boolean => all[place] !== undefined && all[place]?.key === printed(place)?.key;
  const differs = (place: number): boolean => {
    const [own, other] = [all[place], printed(place)];
    return (
      own !== undefined && other !== undefined && isTelling(own) && own.gap === other.gap && !own.gap.endsWith("/")
    );
  };
  const endsOpen = LINKS.has(all[to - 1]?.key ?? "") && printed(to + 1) === undefined;
  return (differs(from - 1) && isAlike(from - 2)) || (differs(to) && (isAlike(to + 1) || endsOpen));
}

/** Whether both texts go on with the message, but differently: "Invalid time value" and "Invalid time zone". */
export function goesOnOtherwise({ line, all, from, to, at }: Run): boolean {
  return [all[to], line.words[at + to - from]].every((word) => word?.gap === " " && hasMeaning(word));
}

/** One may be a part of the other's path. */
export function isSameName(a: Word, b: Word): boolean {
  const [one, other] = [`/${a.text}/`.toLowerCase(), `/${b.text}/`.toLowerCase()];
  return one.includes(other) || (a.isName && other.includes(one));
}
