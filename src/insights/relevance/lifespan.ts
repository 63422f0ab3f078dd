import { DAY_MS } from "../../text/duration.ts";
import type { Doc } from "./doc.ts";

// How long an insight holds, as far as its wording tells.

const WEEKDAY = "(?:mon|tues|wednes|thurs|fri|satur|sun)day";
const CLOCK = "\\d{1,2}(?::\\d\\d| ?[ap]m\\b)";
const UNTIL = "(?:until|till|back (?:by|at)|eta:?) (?:about |around |~)?";

/** Wording that ties an insight to a time, and the age at which that time has surely passed. */
const PASSING: readonly (readonly [wording: RegExp, ms: number])[] = [
  [
    new RegExp(
      `\\b(?:${UNTIL}(?:noon|midnight|lunch|eod|end of (?:the )?day|${CLOCK})|tonight|this (?:morning|afternoon|evening)` +
        "|right now|at the moment|for the next (?:few |half |\\d+ |an? )*(?:minutes|hours?)" +
        "|(?:is|are) (?:currently |still |temporarily )?(?:down|offline)(?=[.,;:!]|$| (?:again|for|since|today|until)))",
      "i",
    ),
    DAY_MS,
  ],
  [new RegExp(`\\b(?:${UNTIL}tomorrow|(?:for|only|rest of|down|broken|red|slow|flaky) today)\\b`, "i"), 2 * DAY_MS],
  [new RegExp(`\\b(?:${UNTIL}(?:next )?${WEEKDAY}|this week(?:end)?)\\b`, "i"), 8 * DAY_MS],
];
/** A sentence with one of these tells what happens again and again: "When CI is down, …". */
const RECURRING = new RegExp(
  `\\b(?:means?|usually|if|when|whenever|unless|always|never|every|each|daily|nightly|${WEEKDAY}s)\\b`,
  "i",
);

const RULE_IN_TITLE =
  /\b(?:always|never|must)\b|^(?:do not|don't|no |only |prefer |use \S+(?: \S+)?,? (?:not|instead))|\b(?:rule|convention|policy|decision):/i;
const RULE_IN_BODY =
  /(?:^|[.;:!] )(?:Always|Never)\b|\b(?:must (?:always|never|not|go through|use)|[Ff]rom now on|(?:[Aa]ll|[Ee]very) (?:\S+ ){1,3}must|(?:[Tt]eam|[Ss]tanding|[Pp]roject) (?:rule|convention))\b/;

/** For how long its wording says that it holds. Infinity for most. */
function lifespanOf({ title, body }: Doc): number {
  const text = `${title}\n${body}`;
  if (!PASSING.some(([wording]) => wording.test(text.replaceAll("\n", ". ")))) return Infinity;
  const sentences = text.split(/[.!?]\s|\n/).filter((sentence) => !RECURRING.test(sentence));
  return PASSING.findLast(([wording]) => sentences.some((sentence) => wording.test(sentence)))?.[1] ?? Infinity;
}

/** Whether it speaks of a time that is over, as "CI is down until noon" does a day later. */
export function hasPassed(doc: Doc): boolean {
  const lifespan = lifespanOf(doc);
  return lifespan < Infinity && Date.now() - (doc.writtenAt ?? Infinity) > lifespan;
}

/** 2 for a doc whose title lays down a lasting rule, 1 for one whose body does, and otherwise 0. */
export function ruleStrength(doc: Doc): number {
  const strength = RULE_IN_TITLE.test(doc.title) ? 2 : Number(RULE_IN_BODY.test(doc.body));
  return strength > 0 && lifespanOf(doc) === Infinity ? strength : 0;
}
