import { keyTermsOf, subjectOf } from "../insights/relevance/query.ts";
import { fold, wordsOf } from "../insights/relevance/terms.ts";
import { postNote } from "../sessions/inbox.ts";
import type { Participant } from "../sessions/participants.ts";
import type { Session } from "../sessions/session.ts";
import { inline, quoted } from "../text/quote.ts";

/** `JIRA-12`, also at the start of a branch's name. In small letters, that would take `llama-3-instruct` too. */
const KEYED = /(?<![\w-])([A-Za-z][A-Za-z\d]{1,9})-(\d{1,7})(?!\w|\.\w|-\d)(-\w)?/g;
/** `#123`, `issue 123`, or the end of a link to one. */
const NUMBERED =
  /(?:(?<!\b(?:step|attempt|try|part|phase|option|round) ?)#|\b(?:issue|ticket|bug|pr|gh)s?[ /#-]{1,2}|\/pull\/)(\d{1,7})\b/gi;
/** What has a key's shape and is a standard, a version, a size, or a word before a plain number. */
const NO_PROJECT =
  /^(?:utf|ucs|sha|md|aes|rsa|crc|iso|rfc|pep|ecma|es|http|tls|ipv|base|gpt|node|python|java|php|react|vue|x|h|top|step|phase|part|level|v|issue|ticket|bug|pr|gh)$/i;

function ticketsIn(task: string): Set<string> {
  const keyed = Array.from(task.matchAll(KEYED), ([, project = "", number, more]) => {
    const key = project.toUpperCase();
    return NO_PROJECT.test(project) || (more && project !== key) ? [] : `${key}-${Number(number)}`;
  });
  return new Set([...keyed.flat(), ...Array.from(task.matchAll(NUMBERED), ([, number]) => `#${Number(number)}`)]);
}

/** Its words but for grammar, the everyday ones too. */
function wordingOf(task: string): string[] {
  return wordsOf(fold(task)).flatMap(keyTermsOf);
}

/** Tasks that differ in a single telling word, as "export to CSV" and "export to PDF", are usually meant to. */
const SHARE_OF_WORDS = 0.75;

/** What shows that two tasks are one: a ticket that both name, or "words". Different tickets settle it the other way. */
export function sameTask(ours: string, theirs: string): string | undefined {
  const [ourTickets, theirTickets] = [ticketsIn(ours), ticketsIn(theirs)];
  if (ourTickets.size > 0 && theirTickets.size > 0) return [...ourTickets].find((ticket) => theirTickets.has(ticket));
  const [fewer, more] = [subjectOf(ours), subjectOf(theirs)].sort((a, b) => a.size - b.size) as [
    Set<string>,
    Set<string>,
  ];
  const shared = [...fewer].filter((term) => more.has(term)).length;
  if (shared < 2) {
    // "Fix the failing tests" has no telling word, so only the same wording shows it. A bare "continue" is no task.
    const wording = wordingOf(ours);
    return (shared > 0 || wording.length > 1) && wording.join() === wordingOf(theirs).join() ? "words" : undefined;
  }
  return shared >= SHARE_OF_WORDS * fewer.size && shared >= more.size / 2 ? "words" : undefined;
}

/** Tells a session, once for each sibling, that the two have the same task. */
export function noteSameTasks(session: Session, siblings: readonly Participant[]): void {
  const { task } = session.profile;
  for (const other of task === "" ? [] : siblings) {
    const sign = sameTask(task, other.task);
    if (!sign) continue;
    const who = inline(other.name, 80);
    const fact = `${who} ${sign === "words" ? "seems to have the same task" : `also works on ${sign}`}`;
    postNote(session, {
      key: `same task ${other.author} ${sign}`,
      context: `${fact}: ${quoted(other.task)}`,
      advice: `You and ${who} may be doing the same work. Unless the user split it between you, tell the user before you build it twice.`,
      notice: `Khala: ${fact}: ${quoted(other.task, 100)}`,
    });
  }
}
