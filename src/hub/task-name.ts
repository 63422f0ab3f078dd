import { redact } from "../format/secrets.ts";
import { toName } from "../format/session-name.ts";
import { isGrammar } from "../insights/relevance/common-words.ts";

const MOST_WORDS = 3;
const MOST_LENGTH = 24;
/** How tasks begin, which says nothing of their subject. */
const OPENING_VERB =
  /^(?:add|build|chang|creat|debug|fix|implement|improv|investigat|mak|refactor|updat|work|writ)(?:e|es|s|ging|ing)?$/;

/** A short name from a task's first telling words: "Fix the login page" gives "login-page". */
export function nameFromTask(task: string): string | undefined {
  // The mark that stands for a secret is no part of the subject.
  const plain = redact(task).text.replace(/\[redacted[^\]]*\]/gi, " ");
  const words = (plain.toLowerCase().match(/[\p{L}\p{M}\p{N}]+(?:['’]\p{L}+)?/gu) ?? [])
    .map((word) => word.replace(/['’].*/, ""))
    .filter((word) => !isGrammar(word));
  if (words.length > 1 && OPENING_VERB.test(words[0] ?? "")) words.shift();
  const kept = words.slice(0, MOST_WORDS);
  while (kept.length > 1 && kept.join("-").length > MOST_LENGTH) kept.pop();
  return toName([...kept.join("-")].slice(0, MOST_LENGTH).join(""));
}
