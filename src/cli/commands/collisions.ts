import { Option } from "@commander-js/extra-typings";
import { Scheduler } from "../../collisions/checks/scheduler.ts";
import type { ClaimView } from "../../collisions/claims/current.ts";
import { DEFAULT_MINUTES } from "../../collisions/claims/records.ts";
import { claimText, timeLeft } from "../../collisions/claims/wording.ts";
import type { Overlap } from "../../collisions/find-overlaps.ts";
import { KhalaError } from "../../errors.ts";
import { oneLine } from "../../format/harmless.ts";
import { Khala } from "../../library/khala.ts";
import { quoted } from "../../text/quote.ts";
import { asOption, command } from "../command.ts";
import { writerFor } from "../identity.ts";
import { color, output, warn, warnOfRedacted } from "../output.ts";
import { claimsTable, overlapsTable, skippedText } from "../screens/collision-tables.ts";

export const collisionCommands = [
  command("overlaps", "list where sessions, finished work and the main line meet, and conflict", [
    "overlaps",
    "overlaps --here --exit-code    # in a pre-commit hook",
    "overlaps --all --exit-code     # also the main line, finished work and every worktree",
  ])
    .option("--exit-code", "exit with 1 for an open conflict between live sessions; with --all, for any")
    .option("--here", "only overlaps with this checkout")
    .option("--all", "also compare worktrees that have not changed for a week")
    .addOption(new Option("--background", "check for a spawned hook, and print nothing").hideHelp())
    .action(async (options) => {
      const khala = new Khala();
      if (options.background) return khala.project.state(Scheduler).checkWhatIsDue();
      const report = await khala.overlaps(options);
      const claims = khala.claims();
      for (const skipped of report.skipped) warn(skippedText(skipped));
      const none = report.skipped.length > 0 ? "Not everything was compared. The rest has no overlap." : "No overlaps.";
      output(options, { ...report, claims }, () =>
        [overlapsTable(report.overlaps) || none, claimsTable(claims)].filter(Boolean).join("\n\n"),
      );
      const isOpen = ({ conflict, resolved, live }: Overlap): boolean =>
        conflict === true && !resolved && (live || options.all === true);
      if (options.exitCode && report.overlaps.some(isOpen)) process.exitCode = 1;
    }),

  command("claim", "announce that you are reworking paths; without any, list the claims", [
    'claim src/auth "app/(shop)/[id]" --reason "Moving to session cookies"',
    'claim "migrations/*.sql" --minutes 15 --as db',
    "claim --release",
  ])
    .argument("[paths...]", "files, folders or globs in quotes")
    .option("--reason <text>", "shown to a session whose edit is stopped (default: your task)")
    .option("--minutes <number>", `how long it lasts (default: ${DEFAULT_MINUTES})`)
    .option("--release", "end your claims within these paths, or all of them")
    .addOption(asOption())
    .action((paths, options) => {
      const khala = new Khala();
      const listOf = (claims: readonly ClaimView[]): string => claims.map(({ pattern }) => oneLine(pattern)).join(", ");
      if (options.release) {
        const released = writerFor(khala, options.as).release(paths);
        output(options, { released }, () =>
          released.length > 0 ? `${color.green("Released")} ${listOf(released)}.` : "There was no claim to release.",
        );
      } else if (paths.length === 0) {
        const claims = khala.claims();
        output(options, { claims }, () => claimsTable(claims) || "No claims.");
      } else {
        const minutes = options.minutes === undefined ? undefined : Number(options.minutes);
        if (Number.isNaN(minutes))
          throw new KhalaError(
            "bad-input",
            `--minutes ${quoted(options.minutes ?? "")} is not a number. Give one, such as 30.`,
          );
        const granted = writerFor(khala, options.as).claim(paths, { reason: options.reason, minutes });
        const { claims, except, redacted } = granted;
        warnOfRedacted(redacted);
        for (const other of except) warn(`${claimText(other)} That part stays theirs.`);
        output(
          options,
          granted,
          () => `${color.green("Claimed")} ${listOf(claims)} for ${timeLeft(claims[0]?.until ?? "")}.`,
        );
      }
    }),
];
