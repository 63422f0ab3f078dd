import { type ReviewedInsight, reviewEach, withdrawalOf } from "../insights/doubts/review.ts";
import type { Project } from "../store/project.ts";
import type { ReviewItem, ReviewPage } from "./api.ts";
import { withZone } from "./shown.ts";

const MOST_DOUBTFUL = 50;
/** The server answers nothing else meanwhile. Another review goes on where this one stopped. */
const GIT_MS = 3000;

function itemOf(insight: ReviewedInsight): ReviewItem {
  return { ...insight, at: withZone(insight.at), withdrawal: withdrawalOf(insight).reason };
}

export function reviewPage(project: Project): ReviewPage {
  const insights: ReviewItem[] = [];
  let total = 0;
  const keepOldest = (insight: ReviewedInsight): void => {
    if (++total <= MOST_DOUBTFUL) insights.push(itemOf(insight));
  };
  const { candidates, ...rest } = reviewEach(project, keepOldest, { gitMs: GIT_MS });
  return { ...rest, insights, total, candidates: candidates.map(itemOf) };
}
