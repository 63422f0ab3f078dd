import type { Doc } from "../relevance/doc.ts";
import { weighRewording } from "./reworded.ts";
import {
  contradictsQuote,
  goesOnOtherwise,
  hasOtherSubject,
  isSameName,
  isWholeQuote,
  type Printed,
  type Run,
  subjectOf,
} from "./run.ts";
import { BEFORE_MESSAGE, EXPLAINS, HAS_CODE, kindOfCode, SAYS_FAILURE, TELLS_OF_FAILURE } from "./vocabulary.ts";
import { hasMeaning, isLabel, isTelling, isVariable, type Word, wordsIn } from "./words.ts";

const CERTAIN = 10;
const TEST_NAME = /^test_\w{3}|^[Tt]est[A-Z]|\.(?:test|spec)\.|_(?:test|spec)\.|[a-z]Tests?$|^[a-z]+(?:_[a-z\d]+){2,}$/;

/** How plainly an insight names one of the printed errors. Zero if it does not. */
export function scoreMatch({ title, body }: Doc, lines: readonly Printed[]): number {
  const text = `${title}.\n${body}`;
  const all = wordsIn(text);
  const places = new Map<string, number[]>();
  for (const [at, { key }] of all.entries()) {
    if (!places.has(key)) places.set(key, []);
    places.get(key)?.push(at);
  }
  const isTold = TELLS_OF_FAILURE.test(text) || HAS_CODE.test(text);
  let best = 0;
  for (const line of lines) {
    line.words.forEach(({ key }, at) => {
      for (const from of places.get(key) ?? []) {
        // The run that starts a word earlier covers this one.
        if (at > 0 && line.words[at - 1]?.key === all[from - 1]?.key && continues(all[from], line.words[at])) continue;
        let to = from + 1;
        while (continues(all[to], line.words[at + to - from])) to++;
        const run = { line, text, all, from, to, at };
        best = Math.max(best, scoreName(run, isTold) || scoreMessage(run, lines, isTold));
      }
    });
    const weight = weighRewording({ line, text, all }, lines, isTold);
    if (weight > 0) best = Math.max(best, 2 + weight * 1.5);
  }
  return best;
}

/** A run ends with the insight's sentence, even if the next one happens to start with the message's next word. */
function continues(own: Word | undefined, printed: Word | undefined): boolean {
  if (!own || own.key !== printed?.key) return false;
  return !/\.\s/.test(own.gap) || /\.\s/.test(printed.gap);
}

/** The kinds of the error codes in a run. A code must have the same case in both texts. */
function codesIn({ line, all, from, to }: Run): string[] {
  return all.slice(from, to).flatMap((word) => (line.text.includes(word.text) && kindOfCode(word.text)) || []);
}

/** The insight's telling words that the line has anywhere. */
function sharedWords({ line, all }: Run): Word[] {
  return all.filter((word) => isTelling(word) && line.words.some(({ key }) => key === word.key));
}

/** For a run that identifies the error by itself. `isTold`: the insight speaks of something going wrong. */
function scoreName(run: Run, isTold: boolean): number {
  const { line, text, all, from, to, at } = run;
  const isLabelled = line.words.slice(at, at + to - from).some(isLabel) && (isTold || EXPLAINS.test(text));
  if (isLabelled || codesIn(run).includes("specific")) return CERTAIN + sharedWords(run).length;
  if (!isTold) return 0;
  const telling = all.slice(from, to).filter(isTelling);
  const isTest = telling.some((word) => TEST_NAME.test(word.text)) || (to - from >= 3 && telling.length >= 2);
  if (line.isTest && isTest) return CERTAIN + telling.length;
  // "It fails with ScopeMismatch" gives the name of an error that does not end in "Error".
  const isIntroduced = BEFORE_MESSAGE.test(
    text
      .slice(0, all[from]?.start)
      .slice(-30)
      .replace(/["`']$/, ""),
  );
  const isKind = /^[A-Z][a-z]+[A-Z]/.test(all[from]?.text ?? "") && line.words[at + 1]?.gap === ": ";
  if (isIntroduced && isKind && telling[0] === all[from]) return CERTAIN;
  // A variable that the line sets belongs to an echoed command, not to the error.
  return telling.some((word) => isVariable(word) && !line.text.includes(`${word.text}=`)) ? CERTAIN / 2 : 0;
}

/** For a run that may be a part of the error's message. */
function scoreMessage(run: Run, lines: readonly Printed[], isTold: boolean): number {
  const { text, all, from, to } = run;
  const words = all.slice(from, to);
  const codes = codesIn(run);
  if (words.length === 1 && codes.length === 0) return 0;

  const telling = words.filter(isTelling);
  const phrase = text.slice(words[0]?.start, words.at(-1)?.end);
  const saysFailure = codes.length > 0 || (words.length > 1 && SAYS_FAILURE.test(phrase));
  const isIntroduced =
    telling.length >= (words.length >= 3 ? 1 : 2) && BEFORE_MESSAGE.test(text.slice(0, words[0]?.start).slice(-30));
  const isQuote = isIntroduced || (words.length > 1 && (isTold || words.length >= 4) && isWholeQuote(run));
  if (!saysFailure && !(isQuote ? telling.length >= 2 : isTold && telling.length >= 3)) return 0;

  // A message is known by its own words. One that every project meets is known by what it is about.
  const isLong = words.length >= 4 || words.filter(hasMeaning).length >= 3;
  const isOwn = telling.length >= 2 ? words.length >= 3 || isTold : telling.length === 1 && (isQuote || isLong);
  const subject = subjectOf(run, { isLinked: !isOwn });
  if (hasOtherSubject(run) || contradictsQuote(run, lines)) return 0;
  if (telling.length === 1 && !subject && goesOnOtherwise(run)) return 0;
  if (subject && !lines.some(({ words }) => words.some((word) => isSameName(word, subject)))) return 0;
  if (isOwn) return CERTAIN / 2 + telling.length + (subject ? 2 : 0);
  if (codes.length === 0 && !words.some(hasMeaning)) return 0;
  const shared = sharedWords(run);
  if (subject || shared.some((word) => word.isName)) return CERTAIN / 2 + shared.length;
  const isTopic = codes.includes("broad") || isQuote || words.filter(hasMeaning).length >= 3;
  // A compiler's number is seldom mentioned in passing.
  const isNumbered = codes.includes("broad") && words.some((word) => /^[A-Z]+\d+$/.test(word.text));
  return isNumbered || (isTopic && EXPLAINS.test(text)) ? 2 + shared.length : 0;
}
