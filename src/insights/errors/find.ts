import type { CommandRun } from "../../sessions/feature.ts";
import type { Project } from "../../store/project.ts";
import type { InsightDoc } from "../catalog.ts";
import { insightsSaying } from "../lookup.ts";
import { likeliest, phrasesOf } from "./candidates.ts";
import { scoreMatch } from "./match.ts";
import { errorLinesOf } from "./printed.ts";
import { wordsIn } from "./words.ts";

const MOST_INSIGHTS = 3;
/** A match with less than this share of the best one's score is about the same kind of error, not the same error. */
const SHARE_OF_BEST = 0.6;

/** The few insights that name an error which the commands printed, best first. The outputs are not kept. */
export function insightsOnErrors(
  project: Project,
  commands: readonly CommandRun[],
  keep: (doc: InsightDoc) => boolean,
): InsightDoc[] {
  const found = commands.flatMap((command) => {
    const lines = errorLinesOf(command, project.place.checkout).map((line) => ({ ...line, words: wordsIn(line.text) }));
    if (lines.length === 0) return [];
    const phrases = phrasesOf(lines);
    const matches = likeliest(insightsSaying(project, phrases), phrases)
      .map((doc) => ({ doc, score: scoreMatch(doc, lines) }))
      .filter(({ doc, score }) => score > 0 && keep(doc))
      .sort((a, b) => b.score - a.score);
    const least = SHARE_OF_BEST * (matches[0]?.score ?? 0);
    return matches.filter(({ score }) => score >= least).slice(0, MOST_INSIGHTS);
  });
  return [...new Map(found.map(({ doc }) => [doc.entry.id, doc])).values()];
}
