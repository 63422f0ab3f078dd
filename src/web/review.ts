import { type ReviewedInsight, review, withdrawalOf } from "../insights/doubts/review.ts";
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
  const { insights, candidates, ...rest } = review(project, { gitMs: GIT_MS });
  return {
    ...rest,
    insights: insights.slice(0, MOST_DOUBTFUL).map(itemOf),
    total: insights.length,
    candidates: candidates.map(itemOf),
  };
}
