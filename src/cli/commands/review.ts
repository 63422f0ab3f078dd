import { KhalaError } from "../../errors.ts";
import { bareId } from "../../format/identity.ts";
import { counted } from "../../format/words.ts";
import { reviewEach, withdrawalOf } from "../../insights/doubts/review.ts";
import { Khala } from "../../library/khala.ts";
import type { Project } from "../../store/project.ts";
import { isConfirmed } from "../ask.ts";
import { asOption, command } from "../command.ts";
import { writerFor } from "../identity.ts";
import { color, isTerminal, ListOutput, output } from "../output.ts";
import { printDoubtful, printReview, promotionLines } from "../screens/review-screen.ts";

/** The doubtful insights are printed as they are found, since they may be all that there are. */
function printAsJson(project: Project): void {
  const listing = new ListOutput({ json: true }, "insights", String, "");
  listing.end(
    reviewEach(project, (insight) => listing.add([insight])),
    "",
  );
}

export const reviewCommands = [
  command("review", "list insights that may no longer hold, and those worth keeping", ["review", "review --retract"])
    .option("--retract", "withdraw all that are in doubt, each with its reasons")
    .option("-y, --yes", "do not ask for confirmation")
    .addOption(asOption())
    .action(async (options) => {
      const khala = new Khala();
      if (options.json && !options.retract) return printAsJson(khala.refreshed());
      const found = khala.review();
      const { insights } = found;
      if (!options.retract) return printReview(found);
      if (insights.length === 0)
        return options.json ? output(options, { ...found, retractions: [] }, String) : printReview(found);

      const writer = writerFor(khala, options.as);
      const all = counted(insights.length, "insight");
      if (!options.json) printDoubtful(insights);
      if (!options.yes && !(isTerminal(0) && (await isConfirmed(`Withdraw ${all}?`)))) {
        throw new KhalaError("bad-input", `Nothing was withdrawn. To withdraw ${all} without being asked, add --yes.`);
      }
      const retractions = writer.retractAll(insights.map(withdrawalOf));
      output(options, { ...found, retractions }, () => `${color.green("Withdrew")} ${all}.`);
    }),

  command("promote", "add insights to AGENTS.md or CLAUDE.md, as instructions", [
    "promote k3f9x2ab",
    "promote k3f9x2ab p7c2m9qa --to GEMINI.md",
  ])
    .argument("<id...>", "one or more insights")
    .option("--to <file>", "the file (default: the one that this checkout's agents read)")
    .action((ids, options) => {
      const promotion = new Khala().promote(ids.map(bareId), options);
      output(options, promotion, () => promotionLines(promotion));
    }),
];
