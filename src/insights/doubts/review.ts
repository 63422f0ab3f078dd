import { LIMITS, shorten } from "../../format/limits.ts";
import type { Project } from "../../store/project.ts";
import { ago } from "../../text/age.ts";
import { DAY_MS } from "../../text/duration.ts";
import { quoted } from "../../text/quote.ts";
import { type Card, doubts } from "../card-text.ts";
import { cardsFor } from "../cards.ts";
import { catalogOf } from "../catalog.ts";
import { promotedFor } from "../promote/promoted.ts";
import { cardView, type Insight, insightView } from "../views.ts";

export interface ReviewedInsight extends Insight {
  readonly reasons: readonly string[];
}

export interface Review {
  /** Current insights that may no longer hold, oldest first. */
  readonly insights: readonly ReviewedInsight[];
  /** A few that may be worth promoting, best first. */
  readonly candidates: readonly ReviewedInsight[];
  /** Those that were replaced or retracted after they were promoted, and that `file` still has. */
  readonly outdated: readonly (Insight & { readonly file: string })[];
  /** How many insights from other branches git had no time for. Another review goes on with them. */
  readonly unchecked: number;
}

const REVIEW_GIT_MS = 20_000;
const MOST_CANDIDATES = 5;
const PASSED_AFTER_MS = 3 * DAY_MS;
const PROVEN_AFTER_MS = 14 * DAY_MS;
/** Words that tie an insight to the day on which it was written. */
const OF_THE_DAY =
  /\b(?:(?:until|till) (?:noon|midnight|tonight|tomorrow|lunch|\d\d?(?::\d\d| ?[ap]m))|this (?:morning|afternoon|evening)|(?:down|broken|frozen|red|offline|failing) (?:right now|today|tonight|at the moment))\b/i;
const RULE = /\b(?:always|never|must|do not|don't|convention)\b/i;

/** What a person should look at, as the insights stand to the checkout in which the project was opened. */
export function review(project: Project): Review {
  const insights: ReviewedInsight[] = [];
  return { insights, ...reviewEach(project, (insight) => insights.push(insight)) };
}

/** The same for a caller that need not hold the doubtful ones, which may be all that there are. */
export function reviewEach(
  project: Project,
  onDoubtful: (insight: ReviewedInsight) => void,
  { gitMs = REVIEW_GIT_MS } = {},
): Omit<Review, "insights"> {
  const catalog = catalogOf(project);
  const promoted = promotedFor(project, project.place);
  let best: { card: Card; reasons: string[]; rank: number }[] = [];
  let unchecked = 0;
  for (const card of cardsFor(project.place, gitMs).each(catalog.docs.filter(catalog.isCurrent))) {
    if (card.isUnchecked) unchecked++;
    const against = [...doubts(card), ...passedDay(card)];
    if (against.length > 0) onDoubtful(Object.assign(cardView(card), { reasons: against }));
    const reasons = against.length > 0 || promoted.has(card.entry.id) ? [] : merits(card);
    if (reasons.length === 0) continue;
    best.push({ card, reasons, rank: reasons.length + Number(isRule(card)) });
    best = best.sort((a, b) => b.rank - a.rank).slice(0, MOST_CANDIDATES);
  }
  const candidates = best.map(({ card, reasons }) => ({ ...cardView(card), reasons }));
  const outdated = [...promoted].flatMap(([id, file]) => {
    const doc = catalog.endedBy.has(id) ? catalog.find(id) : undefined;
    return doc ? { ...insightView(doc, catalog.endedBy.get(id)), file } : [];
  });
  return { candidates, outdated, unchecked };
}

/** The retraction of a doubtful insight, which gives its reasons. */
export function withdrawalOf({ id, reasons }: ReviewedInsight): { id: string; reason: string } {
  return { id, reason: shorten(`Withdrawn in a review: ${reasons.join("; ")}.`, LIMITS.body) };
}

/** This rests on words alone, so only a person is shown it. */
function passedDay(card: Card): string[] {
  const words =
    card.lapsesAt === Infinity && ageOf(card) > PASSED_AFTER_MS ? OF_THE_DAY.exec(textOf(card))?.[0] : undefined;
  return words ? [`said ${quoted(words)} ${ago(Date.now() - ageOf(card))}`] : [];
}

function merits(card: Card): string[] {
  if (card.isElsewhere || card.lapsesAt < Infinity || OF_THE_DAY.test(textOf(card))) return [];
  return [
    isRule(card) && "reads as a rule",
    ageOf(card) > PROVEN_AFTER_MS && `shared ${ago(Date.now() - ageOf(card))} and never corrected`,
  ].filter((merit) => merit !== false);
}

function isRule(card: Card): boolean {
  return RULE.test(textOf(card));
}

function textOf({ entry }: Card): string {
  return `${entry.title}\n${entry.body}`;
}

/** NaN for an undated insight. */
function ageOf({ entry }: Card): number {
  return Date.now() - Date.parse(entry.at ?? "");
}
