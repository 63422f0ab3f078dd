import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Loss, Recovery } from "../../collisions/losses/recover.ts";
import { harmless, oneLine } from "../../format/harmless.ts";
import { Khala } from "../../library/khala.ts";
import { isWithin } from "../../store/paths.ts";
import { ago } from "../../text/age.ts";
import { pathList } from "../../text/lists.ts";
import { command } from "../command.ts";
import { isTerminal, output, warn } from "../output.ts";

export const recoverCommands = [
  command("recover", "print a patch that brings back uncommitted work lost in the past day", [
    "khala recover auth | git apply    # at the top of the checkout",
    "recover --list",
  ])
    .argument("[session]", "a session's name or a loss's id (default: all that was lost in this checkout)")
    .option("--list", "list the losses")
    .action(async (session, options) => {
      const khala = new Khala();
      if (options.list) {
        const losses = khala
          .losses()
          .filter(
            ({ id, sessions }) =>
              !session || id === session || sessions.some((name) => name.toLowerCase() === session.toLowerCase()),
          );
        output(options, { losses }, () => losses.map(lossLine).join("\n") || "No losses in the past day.");
        return;
      }
      const recovery = await khala.recover(session);
      for (const remark of remarksOn(recovery, khala.project.place.checkout)) warn(remark);
      // Printing adds the last line break again.
      const patch = recovery.patch.slice(0, -1);
      output(options, recovery, () => (isTerminal(1) ? harmless(patch) : patch));
    }),
];

function lossLine({ id, sessions, at, by, command: cause, paths }: Loss): string {
  const who = by ? ` to ${by}${cause ? ` (${cause})` : ""}` : "";
  return oneLine(`${id}  ${ago(Date.parse(at))}  ${sessions.join(" or ")} lost ${pathList(paths)}${who}`);
}

function remarksOn({ patch, paths, checkout, commit, conflicts, unkept }: Recovery, here: string): string[] {
  const elsewhere = existsSync(checkout)
    ? `Apply this patch in ${oneLine(checkout)}.`
    : `${oneLine(checkout)} is gone. Apply this patch to a checkout of commit ${commit?.slice(0, 12)}, or to another with \`git apply --3way\`.`;
  return [
    patch === "" && unkept.length === 0 && "The lost work is back in its files, so the patch is empty.",
    patch !== "" && checkout !== here && elsewhere,
    checkout === here &&
      !paths.every((path) => isWithin(process.cwd(), join(checkout, path))) &&
      `In this folder, \`git apply\` passes over the files outside it. Apply the patch in ${oneLine(checkout)}.`,
    conflicts.length > 0 &&
      `The patch leaves conflict markers in ${pathList(conflicts, 10)}, changed again since the loss.`,
    unkept.length > 0 && `There is no copy of ${pathList(unkept, 10)}: too large, or named like a secret.`,
  ].filter((remark) => remark !== false);
}
