import { recordNamed, recordReadAll } from "../../delivery/reader.ts";
import { visitInsights, visitStream } from "../../insights/read.ts";
import { Khala } from "../../library/khala.ts";
import { Session } from "../../sessions/session.ts";
import { tryOrLog } from "../../store/error-log.ts";
import { command } from "../command.ts";
import { hostWriter } from "../identity.ts";
import { pastTime, wholeNumber } from "../numbers.ts";
import { ListOutput, output } from "../output.ts";
import { insightLines, messageLine, warnOfUnreadable, warnOfVanished } from "../screens/listing.ts";

const READER = ["--as <name>", "the session that is reading, so that it hears of later corrections"] as const;

/** An agent that reads insights through its shell must also hear when they are corrected. */
function noteReading(khala: Khala, as: string | undefined, record: (session: Session) => void): void {
  const writer = as ? khala.as(as) : hostWriter(khala);
  const session = writer?.speaker;
  // A sandbox may let it read and not write.
  if (session instanceof Session) tryOrLog(session.place, "record what a session read", () => record(session));
}

export const readCommands = [
  command("insights", "print every current insight, oldest first", ["insights", "insights --all --json"])
    .option("--all", "include replaced, retracted and lapsed ones")
    .option(...READER)
    .action((options) => {
      const khala = new Khala();
      const listing = new ListOutput(options, "insights", insightLines, "\n\n");
      const unreadable = visitInsights(khala.refreshed(), options, (insights) => listing.add(insights));
      const none =
        unreadable.length > 0 ? "insights.md has text, but none that is a current insight." : "No insights yet.";
      listing.end({ unreadable }, none);
      if (!options.json) warnOfUnreadable(unreadable);
      warnOfVanished(khala.project);
      noteReading(khala, options.as, recordReadAll);
    }),

  command("search", "find insights, best first", ['search "refresh token"', "search --path src/auth --since 7d"])
    .argument("[query...]", "words or an id; without any, the newest come first")
    .option("--session <name>", "only this session's")
    .option("--path <path>", "only those about this file or folder")
    .option("--since <age>", "only those since, such as 12h, 7d or 2026-03-02", pastTime)
    .option("--stream", "search the stream too")
    .option("--limit <count>", "the most to print (default: 20)", wholeNumber(1))
    .option(...READER)
    .action((words, options) => {
      const khala = new Khala();
      const found = khala.search(words.join(" "), options);
      const blocks = (): string[] => [
        ...found.insights.map(insightLines),
        found.stream?.map(messageLine).join("\n") ?? "",
      ];
      output(options, found, () => blocks().filter(Boolean).join("\n\n") || "Nothing found.");
      if (!options.json) warnOfUnreadable(found.unreadable);
      warnOfVanished(khala.project);
      noteReading(khala, options.as, (session) =>
        recordNamed(
          session,
          found.insights.map(({ id }) => id),
        ),
      );
    }),

  command("stream", "print the stream: whole up to 200 lines, else its last 100", ["stream", "stream --all --json"])
    .option("--all", "print every line")
    .action((options) => {
      const khala = new Khala();
      const listing = new ListOutput(options, "stream", messageLine, "\n");
      const { stream, unreadable } = options.all
        ? { stream: [], unreadable: visitStream(khala.refreshed(), (messages) => listing.add(messages)) }
        : khala.stream();
      listing.add(stream);
      listing.end({ unreadable }, "The stream is empty.");
      if (!options.json) warnOfUnreadable(unreadable);
      warnOfVanished(khala.project);
    }),
];
