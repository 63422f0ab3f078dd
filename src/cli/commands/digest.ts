import { type DigestLine, digestLines, MOST_INSIGHTS } from "../../hub/digest/text.ts";
import { Khala } from "../../library/khala.ts";
import { command } from "../command.ts";
import { pastTime } from "../numbers.ts";
import { color, isTerminal, output } from "../output.ts";
import { widthOf, within } from "../screens/columns.ts";
import { warnOfVanished } from "../screens/listing.ts";

const SCREEN = { rows: 24, columns: 100 };
const PAINTS = { heading: color.bold, need: color.yellow, session: color.cyan, detail: String, aside: color.dim };

function painted({ role, text, ending = "" }: DigestLine, columns: number): string {
  const end = within(ending, columns >> 1);
  const indent = text.startsWith("  ") ? "  " : "";
  return indent + PAINTS[role](within(text.trim(), columns - indent.length - widthOf(end))) + (end && color.dim(end));
}

export const digestCommands = [
  command("digest", "show what happened while you were away, and what needs you now", ["digest", "digest --since 3d"])
    .option("--since <age>", "how far back, such as 2h, 3d or 2026-03-02 (default: 24h)", pastTime)
    .action(async (options) => {
      const khala = new Khala();
      const found = await khala.digest({ ...options, mostInsights: options.json ? undefined : MOST_INSIGHTS });
      const { rows, columns } = isTerminal(1) && process.stdout.rows ? process.stdout : SCREEN;
      // The prompt takes a row.
      const lines = (): DigestLine[] => digestLines(found, Math.max(rows, SCREEN.rows) - 1);
      output(options, found, () =>
        lines()
          .map((line) => painted(line, Math.max(columns, 60)))
          .join("\n"),
      );
      warnOfVanished(khala.project);
    }),
];
