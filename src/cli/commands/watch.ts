import { messageOf } from "../../errors.ts";
import { authorOf } from "../../format/author.ts";
import type { Entry } from "../../format/entries.ts";
import { Feed, feedEvent } from "../../insights/feed.ts";
import { Khala } from "../../library/khala.ts";
import { importHandWritten } from "../../recovery/import.ts";
import { watchFiles } from "../../store/watch.ts";
import { collect, command } from "../command.ts";
import { wholeNumber } from "../numbers.ts";
import { isTerminal, output, warn } from "../output.ts";
import { feedLines } from "../screens/feed-lines.ts";

/** An unclosed record, or one in a worktree's own folder, turns up without any change to the two files. */
const RECHECK_MS = 1000;
/** About 5,000 stream lines. */
const HISTORY_BYTES = 1024 * 1024;
const BYTES_PER_EVENT = 1024;

export const watchCommands = [
  command("watch", "print messages and insights as they are written", [
    "watch",
    "watch --session auth --session db",
    "watch --json --last 0",
  ])
    .option("--session <name>", "only this session's; may be repeated", collect)
    .option("--last <count>", "how many earlier events to begin with", wholeNumber(0), 10)
    .action((options) => {
      const { project } = new Khala();
      const feed = new Feed(project, HISTORY_BYTES + options.last * BYTES_PER_EVENT);
      const names = options.session?.map((name) => name.normalize("NFC"));
      const isWanted = (entry: Entry): boolean =>
        !names || names.includes(entry.session) || names.includes(authorOf(entry));
      const show = (most = Infinity): void => {
        importHandWritten(project);
        const entries = feed.next().filter(isWanted);
        for (const event of entries.slice(Math.max(0, entries.length - most)).map(feedEvent)) {
          output(options, event, () => feedLines(event));
        }
      };

      let problem = "";
      const follow = (): void => {
        try {
          show();
          problem = "";
        } catch (error) {
          if (problem !== messageOf(error)) warn(`${messageOf(error)} Still watching.`);
          problem = messageOf(error);
        }
      };
      watchFiles([project.place.store, project.stream.path, project.insights.path], follow);
      if (!options.json && isTerminal(2)) warn(`Watching ${project.place.store}. Ctrl-C ends it.`);
      show(options.last);
      setInterval(follow, RECHECK_MS);
    }),
];
