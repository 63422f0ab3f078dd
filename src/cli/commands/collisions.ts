import { Option } from "@commander-js/extra-typings";
import type { ClaimView } from "../../collisions/claims/current.ts";
import { claimText, timeLeft } from "../../collisions/claims/wording.ts";
import { KhalaError } from "../../errors.ts";
import { oneLine } from "../../format/harmless.ts";
import { Khala } from "../../library/khala.ts";
import { quoted } from "../../text/quote.ts";
import { asOption, command } from "../command.ts";
import { writerFor } from "../identity.ts";
import { color, output, warn, warnOfRedacted } from "../output.ts";
import { claimsTable, overlapsTable } from "../screens/collision-tables.ts";

export const collisionCommands = [
  command("overlaps", "list the files that several sessions change, and which would conflict", [
    "overlaps",
    "overlaps --here --exit-code    # in a pre-commit hook",
    "overlaps --all --exit-code     # every worktree, with or without a session",
  ])
    .option("--exit-code", "exit with 1 if there is a conflict that is not resolved")
    .option("--here", "only overlaps with this checkout")
    .option("--all", "also compare worktrees that have no session")
    .addOption(new Option("--background", "check for a spawned hook, and print nothing").hideHelp())
    .action(async (options) => {
      const khala = new Khala();
      if (options.background) {
        const { checkRound } = await import("../../collisions/checks/run.ts");
        const [{ project }, askedAt] = [khala, Date.now()];
        let next = await checkRound(project, [project.place.checkout], askedAt);
        while (next !== undefined && next <= Date.now()) next = await checkRound(project, [], askedAt);
        return;
      }
      const report = await khala.overlaps(options);
      const claims = khala.claims();
      for (const { checkout, reason } of report.skipped) warn(`${checkout} was not fully compared: ${reason}`);
      output(options, { ...report, claims }, () =>
        [overlapsTable(report.overlaps) || "No overlaps.", claimsTable(claims)].filter(Boolean).join("\n\n"),
      );
      if (options.exitCode && report.overlaps.some(({ conflict, resolved }) => conflict && !resolved))
        process.exitCode = 1;
    }),

  command("claim", "announce that you are reworking paths; without any, list the claims", [
    'claim src/auth "app/(shop)/[id]" --reason "Moving to session cookies"',
    'claim "migrations/*.sql" --minutes 15 --as db',
    "claim --release",
  ])
    .argument("[paths...]", "files, folders or globs in quotes")
    .option("--reason <text>", "shown to a session whose edit is stopped (default: your task)")
    .option("--minutes <number>", "how long it lasts (default: 60)")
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
