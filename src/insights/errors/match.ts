import type { Doc } from "../relevance/doc.ts";
import type { ErrorLine } from "./printed.ts";
import { EXPLAINS, HAS_CODE, kindOfCode, SAYS_FAILURE, TELLS_OF_FAILURE } from "./vocabulary.ts";
import { hasMeaning, isLabel, isTelling, isVariable, type Word, wordsIn } from "./words.ts";

/** An error line, ready to be compared. */
export interface Printed extends ErrorLine {
  readonly words: readonly Word[];
}

/** Words that an error line and an insight have in the same order. */
interface Run {
  readonly line: Printed;
  readonly text: string;
  /** All the insight's words, and the run's place among them. */
  readonly all: readonly Word[];
  readonly from: number;
  readonly to: number;
  /** Where it starts among the line's words. */
  readonly at: number;
}

const CERTAIN = 10;
const TEST_NAME = /^test_\w{3}|^[Tt]est[A-Z]|\.(?:test|spec)\.|_(?:test|spec)\.|[a-z]Tests?$|^[a-z]+(?:_[a-z\d]+){2,}$/;
/** Words between an error and what it is about, as in "ENOENT on .env". */
const LINKS = new Set("about at for from in of on open reading the to with".split(" "));

/** How plainly an insight names one of the printed errors. Zero if it does not. */
export function scoreMatch({ title, body }: Doc, lines: readonly Printed[]): number {
  const text = `${title}.\n${body}`;
  const all = wordsIn(text);
  const places = new Map<string, number[]>();
  for (const [at, { key }] of all.entries()) places.set(key, [...(places.get(key) ?? []), at]);
  const isTold = TELLS_OF_FAILURE.test(text) || HAS_CODE.test(text);
  let best = 0;
  for (const line of lines) {
    line.words.forEach(({ key }, at) => {
      for (const from of places.get(key) ?? []) {
        if (at > 0 && line.words[at - 1]?.key === all[from - 1]?.key) continue;
        let to = from + 1;
        while (to < all.length && all[to]?.key === line.words[at + to - from]?.key) to++;
        best = Math.max(best, scoreRun({ line, text, all, from, to, at }, lines, isTold));
      }
    });
  }
  return best;
}

/** `isTold`: the insight speaks of something going wrong. */
function scoreRun(run: Run, lines: readonly Printed[], isTold: boolean): number {
  const { line, text, all, from, to } = run;
  const words = all.slice(from, to);
  const codes = words.flatMap((word) => (line.text.includes(word.text) && kindOfCode(word.text)) || []);
  const telling = words.filter(isTelling);
  const shared = (): Word[] => all.filter((word) => isTelling(word) && line.words.some(({ key }) => key === word.key));
  const isLabelled = line.words.slice(run.at, run.at + words.length).some(isLabel);
  if (codes.includes("specific") || (isLabelled && (isTold || EXPLAINS.test(text)))) return CERTAIN + shared().length;
  if (words.length === 1 && codes.length === 0 && !words[0]?.isName) return 0;

  const isTest = telling.some((word) => TEST_NAME.test(word.text)) || (words.length >= 3 && telling.length >= 2);
  if (line.isTest && isTold && isTest) return CERTAIN + telling.length;
  const isUnset = (word: Word): boolean => isVariable(word) && !line.text.includes(`${word.text}=`);
  if (isTold && telling.some(isUnset)) return CERTAIN / 2;

  const phrase = text.slice(words[0]?.start, words.at(-1)?.end);
  const saysFailure = codes.length > 0 || (words.length > 1 && SAYS_FAILURE.test(phrase));
  const isQuote = isTold && words.length > 1 && isWholeQuote(run);
  if (!saysFailure && !(isTold && telling.length >= (isQuote ? 2 : 3))) return 0;

  // A message is known by its own words. One that every project meets is known by what it is about.
  const isLong = words.length >= 4 || words.filter(hasMeaning).length >= 3;
  const isOwn = telling.length >= 2 ? words.length >= 3 || isTold : telling.length === 1 && (isQuote || isLong);
  const subject = subjectOf(run, { isLinked: !isOwn });
  if (hasOtherSubject(run)) return 0;
  if (subject && !lines.some(({ words }) => words.some((word) => isSameName(word, subject)))) return 0;
  if (isOwn) return CERTAIN / 2 + telling.length + (subject ? 2 : 0);
  if (codes.length === 0 && !words.some(hasMeaning)) return 0;
  if (subject || shared().some((word) => word.isName)) return CERTAIN / 2 + shared().length;
  const isTopic = codes.includes("broad") || isQuote || words.filter(hasMeaning).length >= 3;
  return isTopic && EXPLAINS.test(text) ? 2 + shared().length : 0;
}

/** Whether the run is what the insight has between quotes, but for a word or two at either end. */
function isWholeQuote({ text, all, from, to }: Run): boolean {
  const opens = all.slice(Math.max(0, from - 1), from + 1).some(({ gap }) => /(?:^|\s|\()["`'“]\W{0,3}$/.test(gap));
  return opens && all.slice(to - 1, to + 1).some(({ end }) => /^\W{0,3}["`'”]/.test(text.slice(end, end + 4)));
}

/** What the insight's error is about, where the run stops short of that: `yaml` in "No module named 'yaml'". */
function subjectOf({ line, all, from, to, at: printedAt }: Run, { isLinked }: { isLinked: boolean }): Word | undefined {
  const [before, first] = [all[from - 1], all[from]];
  if (isLinked && before && first?.gap === ": " && !kindOfCode(before.text) && /["`/]/.test(before.gap)) return before;
  let at = to;
  while (isLinked && at < to + 2 && LINKS.has(all[at]?.key ?? "")) at++;
  const next = all[at];
  // Punctuation ends the message, and an absolute path differs from one checkout to the next.
  if (!next || !/^:? \(?['"`‘]?[./-]*$/.test(next.gap) || /['"` ]\/$/.test(next.gap)) return undefined;
  const isAfterColon = next.gap === ": " && line.words[printedAt + to - from]?.gap === ": " && all[at + 1]?.gap !== " ";
  return next.isName || isAfterColon ? next : undefined;
}

/** Whether the two are one message with different words filled in: "type Decimal is not" and "type set is not". */
function hasOtherSubject({ line, all, from, to, at }: Run): boolean {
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

/** One may be a part of the other's path. */
function isSameName(a: Word, b: Word): boolean {
  const [one, other] = [`/${a.text}/`.toLowerCase(), `/${b.text}/`.toLowerCase()];
  return one.includes(other) || (a.isName && other.includes(one));
}
