import { stripVTControlCharacters } from "node:util";
import type { CommandRun } from "../../sessions/feature.ts";
import { sourcesOf } from "./viewers.ts";
import { HAS_CODE, SAYS_FAILURE } from "./vocabulary.ts";

/** A line in which a program reports an error. */
export interface ErrorLine {
  readonly text: string;
  /** It names a test that failed. */
  readonly isTest: boolean;
}

/** Of plain reports, and again of lines that only may be errors. */
const MOST_LINES = 20;
const LONGEST_LINE = 600;
/** A message can go on below its first line. */
const FOLLOWING_LINES = 2;
/** A command that fails says why at its end, in whatever words. */
const LAST_LINES = 6;

const FAILED_TEST =
  /^\W*(?:FAIL(?:ED)?\b|not ok \d|ERROR: test)|^\s*[✖✗✘×✕●]|\sFAILED\b|<<< (?:FAILURE|ERROR)|^\s*rspec \./;
const PASSED_TEST =
  /^\s*(?:[✓✔√▶↓○ℹ﹣]|ok\b|PASS\b|--- (?:PASS|SKIP)|=== (?:RUN|PAUSE|CONT)|# Subtest)|\s(?:PASSED|SKIPPED|XFAIL)\b|\.\.\. (?:ok|ignored|skipped)/;
const ALL_PASSED = /\b\d+ (?:passed|passing)\b|^[#ℹ] fail 0|^test result: ok|^OK\b|^BUILD SUCCESS|, 0 failures/;
const SOME_FAILED = /\b[1-9]\d* (?:failed|failing|failures?|errors?)\b|^[#ℹ] fail [1-9]/m;
/** Stack frames, quoted source with line numbers, and commits' subjects. */
const CONTEXT =
  /^\s*(?:at \S|File "|>? *\d* *\||>\s\s|\[\S+ (?:\(.*\) )?[\da-f]{7,}\] |HEAD is now at |(?=\d*[a-f])[\da-f]{7,12} )/;
const SOURCE =
  /^\s*(?:\/\/|\/?\*\s|(?:if|throw|raise|return|except|catch|case|const|let|def|class|import|export|await)\b(?:.*[(={;"']| \w+:?$)|(?:it|test|describe|expect)\(|\} )|\);$/;
/** What a tool prints with every error, and what an insight may well have pasted along with its own. */
const BOILERPLATE =
  /^Traceback \(|^During handling of|^The above exception|^Node\.js v|complete log of this run|RUST_BACKTRACE|ld returned 1 exit|aborting due to|short test summary info|[Ff]or more information|^\s*[~^]+$/;
const OWN_WORDS = /<khala-reports>.*?(?:<\/khala-reports>|$)/gs;
const DIFF = /^(?:[-+ ]|@@ |$)/;
/** The forms in which programs start a report. */
const REPORT =
  /^\W*(?:[\w.]*(?:Error|Exception)|error|fatal|panic|npm (?:error|ERR!)|E)\b ?[:[ ]|\b(?:error|ERROR|FATAL)\b(?: \w+)?[:\]]/;

/** The lines of a command's output that report errors. Most outputs have none. */
export function errorLinesOf({ line: command, failed, output = "" }: CommandRun, cwd: string): ErrorLine[] {
  if (!failed && !SAYS_FAILURE.test(output) && !HAS_CODE.test(output) && !/[✖✗✘×✕●]|Error/.test(output)) return [];
  const { programs, viewers } = sourcesOf(command, cwd);
  const all = stripVTControlCharacters(output)
    .replace(OWN_WORDS, "")
    .split(/\r\n?|\n/)
    .map((line) => line.slice(0, LONGEST_LINE).trimEnd());
  // The only error in what `cat` or `git diff` prints is the program's own.
  if (programs === 0 && viewers > 0)
    return all.slice(0, 2).flatMap((text) => (/^(?:fatal|error): /.test(text) ? { text, isTest: false } : []));

  const mayHideFailure = failed || (programs > 1 && /[;\n]/.test(command));
  const lines = withoutSource(mayHideFailure ? all : afterPassingTests(all));
  const reports = new Map<string, ErrorLine>();
  const others = new Map<string, ErrorLine>();
  let following = 0;
  lines.forEach((text, at) => {
    const isTest = FAILED_TEST.test(text) || (lines[at - 1] === "failures:" && /^\s+[\w:]+$/.test(text));
    const isReport = isTest || REPORT.test(text);
    const isLastWord = failed && at >= lines.length - LAST_LINES;
    const isLikely = following-- > 0 || isLastWord || readsAsError(text);
    if (isReport) reports.set(text, { text, isTest });
    else if (viewers === 0 && isLikely) others.set(text, { text, isTest });
    if (isReport) following = FOLLOWING_LINES;
  });
  return [...ends([...reports.values()]), ...ends([...others.values()])];
}

function ends<T>(lines: readonly T[]): readonly T[] {
  return lines.length > MOST_LINES ? [...lines.slice(0, MOST_LINES / 2), ...lines.slice(-MOST_LINES / 2)] : lines;
}

function readsAsError(line: string): boolean {
  return SAYS_FAILURE.test(line) || (HAS_CODE.test(line) && (line.includes(":") || line.split(" ").length <= 4));
}

/** Tests that pass often log the errors that they provoke. */
function afterPassingTests(lines: string[]): string[] {
  const summary = lines.findLastIndex((line) => ALL_PASSED.test(line));
  return summary < 0 || lines.some((line) => SOME_FAILED.test(line)) ? lines : lines.slice(summary + 1);
}

function withoutSource(lines: readonly string[]): string[] {
  let isInDiff = false;
  return lines.filter((line, at) => {
    isInDiff = line.startsWith("@@ ") || (isInDiff && DIFF.test(line));
    if (isHeading(line, lines.slice(at + 1, at + 4))) return false;
    const code = line.replace(/^(?:\S+:)?\d+[:\t]/, "");
    return (
      line !== "" &&
      !isInDiff &&
      !PASSED_TEST.test(line) &&
      !CONTEXT.test(line) &&
      !BOILERPLATE.test(line) &&
      !SOURCE.test(code)
    );
  });
}

/** A suite's heading may name the error that its tests are about. */
function isHeading(line: string, below: readonly string[]): boolean {
  const depth = line.search(/\S/);
  const isOverPass = below.some((next) => /^\s+[✓✔√]/.test(next) && next.search(/\S/) > depth);
  return isOverPass && !FAILED_TEST.test(line) && !REPORT.test(line);
}
