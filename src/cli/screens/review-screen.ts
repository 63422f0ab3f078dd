import { relative } from "node:path";
import { oneLine } from "../../format/harmless.ts";
import { counted } from "../../format/words.ts";
import type { Review, ReviewedInsight } from "../../insights/doubts/review.ts";
import type { Promotion } from "../../insights/promote/promote.ts";
import type { Insight } from "../../insights/views.ts";
import { color, print } from "../output.ts";

function heading({ id, session, title }: Insight): string {
  return `  ${color.dim(id)} ${color.cyan(oneLine(session))} ${oneLine(title)}`;
}

function withReasons(insights: readonly ReviewedInsight[], paint: (text: string) => string): string[] {
  return insights.flatMap((insight) => [heading(insight), `    ${paint(oneLine(insight.reasons.join("; ")))}`]);
}

function shown(file: string): string {
  return oneLine(relative(process.cwd(), file));
}

/** Insight by insight, since there may be very many. */
export function printDoubtful(insights: readonly ReviewedInsight[]): void {
  print(color.bold(`${counted(insights.length, "insight")} may no longer hold:`));
  for (const insight of insights) print(withReasons([insight], color.yellow).join("\n"));
}

export function printReview({ insights, candidates, outdated, unchecked }: Review): void {
  if (insights.length > 0) printDoubtful(insights);
  const none = unchecked > 0 ? "None of the insights that were checked is in doubt." : "No insight is in doubt.";
  const sections = [
    insights.length > 0
      ? ['Withdraw all with `khala review --retract`, or some with `khala retract ID... "Why"`.']
      : [none],
    unchecked > 0 && [
      `Git had no time for ${counted(unchecked, "insight")} from other branches. Run this again to go on.`,
    ],
    outdated.length > 0 && [
      color.bold("Promoted, and since replaced or retracted:"),
      ...outdated.flatMap((each) => [heading(each), color.yellow(`    take its line out of ${shown(each.file)}`)]),
    ],
    candidates.length > 0 && [
      color.bold("May be worth keeping in AGENTS.md or CLAUDE.md:"),
      ...withReasons(candidates, color.dim),
      "Add those that you agree with: `khala promote ID...`.",
    ],
  ];
  print(sections.flatMap((lines) => (lines ? lines.join("\n") : [])).join("\n\n"));
}

export function promotionLines({ file, added, present, unreadBy }: Promotion): string {
  const name = shown(file);
  return [
    added.length > 0 &&
      `${color.green("Added")} to ${name}, which agents take as instructions. Read it, then commit it:`,
    ...added.map(({ line }) => line.replace(/^/gm, "  ")),
    present.length > 0 && `${name} already has ${present.join(", ")}.`,
    unreadBy.length > 0 &&
      color.yellow(
        `Not read here by ${unreadBy.join(" or ")}, where briefings go on giving it. Use --to for another file.`,
      ),
  ]
    .filter(Boolean)
    .join("\n");
}
