import { Argument } from "@commander-js/extra-typings";
import { refreshOverlaps } from "../../collisions/overlaps.ts";
import { Khala } from "../../library/khala.ts";
import type { Report } from "../../library/writer.ts";
import { asOption, command } from "../command.ts";
import { hostSessions, writerFor } from "../identity.ts";
import { isTerminal, output, remark, warn } from "../output.ts";

function report(options: { json?: true }, result: Report): void {
  output(options, result, () => result.text);
  if (!options.json && result.notice) remark(result.notice);
}

export const sessionCommands = [
  command("join", "join under a name and print the briefing", ['join auth "add the login page"'])
    .argument("<name>", "a live session's name gets a suffix")
    .argument("[task...]", "what the session works on")
    .action((name, words, options) => {
      const khala = new Khala();
      const [within] = hostSessions();
      const task = words.join(" ");
      report(options, within ? khala.joinAs(within.host, within.id, name, task) : khala.join(name, task));
    }),

  command("news", "print what other sessions have shared since you last asked", ["news --as auth"])
    .addOption(asOption())
    .action(async (options) => {
      const khala = new Khala();
      const writer = writerFor(khala, options.as);
      await refreshOverlaps(khala.project, writer.session().profile);
      const result = writer.news();
      report(options, result);
      if (!options.json && result.text === "" && isTerminal(1)) warn("Nothing new.");
    }),

  command("brief", "print a fresh briefing", ["brief --as auth"])
    .addOption(asOption())
    .action((options) => report(options, writerFor(new Khala(), options.as).brief())),

  command("leave", "leave, which frees the name and ends its claims", ["leave --as auth"])
    .addOption(asOption())
    .action((options) => report(options, writerFor(new Khala(), options.as).leave())),

  command("auto", "make every new agent session in this project join by itself", ["auto on", "auto off"])
    .addArgument(new Argument("[setting]", "leave it out to see the current one").choices(["on", "off"] as const))
    .action((setting, options) => {
      const khala = new Khala();
      if (setting) khala.autoJoin = setting === "on";
      const auto = khala.autoJoin;
      const meaning = auto
        ? "on: new sessions join, named by their title or branch."
        : "off: sessions join when asked to.";
      output(options, { auto }, () => `Auto-join is ${meaning}`);
    }),
];
