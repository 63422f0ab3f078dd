import { overlapsOfSessions } from "../../collisions/find-overlaps.ts";
import { projectOverview } from "../../hub/overview.ts";
import { latestInsights, strayTextWarning } from "../../insights/read.ts";
import { Khala } from "../../library/khala.ts";
import { statOf } from "../../store/files.ts";
import type { Place } from "../../store/place.ts";
import { cloneIdFile } from "../../sync/folder.ts";
import { command } from "../command.ts";
import { hostWriter } from "../identity.ts";
import { isTerminal, output, warn } from "../output.ts";
import { warnOfVanished } from "../screens/listing.ts";
import { statusLine } from "../screens/status-line.ts";
import { statusScreen } from "../screens/status-screen.ts";

const LATEST = 5;

/** In a clone that has never synced, nothing of sync is loaded. */
async function syncProblemOf(place: Place): Promise<string | null> {
  return statOf(cloneIdFile(place)) ? ((await import("../../sync/problem.ts")).syncProblem(place) ?? null) : null;
}

export const statusCommands = [
  command("status", "show who is doing what, open conflicts and the latest insights", ["status", "status --line"])
    .option("--line", "print one line, for a status line or a prompt")
    .action(async (options) => {
      const khala = new Khala();
      const project = khala.refreshed();
      // A status line is asked for all the time, so it makes do with the latest check.
      const report = options.line ? undefined : await overlapsOfSessions(project);
      const now = { ...projectOverview(project, report), syncProblem: await syncProblemOf(project.place) };
      if (options.line) return output(options, now, () => statusLine(now, hostWriter(khala)?.name));

      const { insights, total } = latestInsights(project, LATEST);
      const status = { ...now, insights, insightCount: total };
      const columns = (isTerminal(1) && process.stdout.columns) || 80;
      output(options, status, () => statusScreen(status, Math.min(columns, 120)));
      const strayText = strayTextWarning(project);
      if (strayText) warn(strayText);
      warnOfVanished(project);
    }),
];
