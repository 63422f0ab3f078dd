import { Argument } from "@commander-js/extra-typings";
import { refreshOverlaps } from "../../collisions/find-overlaps.ts";
import type { Route } from "../../delivery/reading-state.ts";
import { confirmPrinted } from "../../delivery/receipts.ts";
import { Khala } from "../../library/khala.ts";
import type { Report } from "../../library/writer.ts";
import { autoJoinText } from "../../sessions/auto-join.ts";
import { tryOrLog, VITAL_JOBS } from "../../store/error-log.ts";
import { markProcess } from "../../store/process.ts";
import { asOption, command } from "../command.ts";
import { hostSessions, writerFor } from "../identity.ts";
import { isTerminal, output, remark, warn } from "../output.ts";

function report(options: { json?: true }, result: Report): void {
  output(options, result, () => result.text);
  if (!options.json && result.notice) remark(result.notice);
}

/** A delivery counts only once it is printed. Output can fail late, and then the process does not end by itself. */
function printDelivery(khala: Khala, options: { json?: true }, deliver: (route: Route) => Report): Report {
  const result = deliver({ process: markProcess(process.pid) });
  report(options, result);
  const confirm = (): void => confirmPrinted(khala.as(result.session).session());
  process.once("beforeExit", () => tryOrLog(khala.project.place, VITAL_JOBS.deliver, confirm));
  return result;
}

export const sessionCommands = [
  command("join", "join under a name and print the briefing", ['join auth "add the login page"'])
    .argument("<name>", "a live session's name gets a suffix")
    .argument("[task...]", "what the session works on")
    .action((name, words, options) => {
      const khala = new Khala();
      const [within] = hostSessions();
      printDelivery(khala, options, (route) => khala.joinAs(within, name, words.join(" "), route));
    }),

  command("news", "print what other sessions have shared since you last asked", ["news --as auth"])
    .addOption(asOption())
    .action(async (options) => {
      const khala = new Khala();
      const writer = writerFor(khala, options.as);
      await refreshOverlaps(khala.project, writer.session().profile);
      const result = printDelivery(khala, options, (route) => writer.newsBy(route));
      if (!options.json && result.text === "" && isTerminal(1)) warn("Nothing new.");
    }),

  command("brief", "print a fresh briefing", ["brief --as auth"])
    .addOption(asOption())
    .action((options) => {
      const khala = new Khala();
      printDelivery(khala, options, (route) => writerFor(khala, options.as).briefBy(route));
    }),

  command("leave", "leave, which frees the name and ends its claims", ["leave --as auth"])
    .addOption(asOption())
    .action((options) => report(options, writerFor(new Khala(), options.as).leave())),

  command("auto", "make every new agent session in this project join by itself", ["auto on", "auto off"])
    .addArgument(new Argument("[setting]", "leave it out to see the current one").choices(["on", "off"] as const))
    .action((setting, options) => {
      const khala = new Khala();
      if (setting) khala.autoJoin = setting === "on";
      const auto = khala.autoJoin;
      output(options, { auto }, () => autoJoinText(auto));
    }),
];
