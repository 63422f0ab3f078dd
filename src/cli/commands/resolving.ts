import { changesPage, NO_CHANGES, summaryOf } from "../../collisions/changes/pages.ts";
import type { MergeResult } from "../../collisions/resolve/merge-command.ts";
import type { ResolveOptions, ResolveResult } from "../../collisions/resolve/resolve.ts";
import { KhalaError } from "../../errors.ts";
import { oneLine } from "../../format/harmless.ts";
import { Khala } from "../../library/khala.ts";
import { asOption, collect, command } from "../command.ts";
import { hostWriter, loginName } from "../identity.ts";
import { color, output, print, remark } from "../output.ts";

export const resolvingCommands = [
  command("changes", "show a session's work as a diff, committed or not", ["changes", "changes auth --path src/models"])
    .argument("[session]", "a session, live or ended, or a branch (default: all sessions)")
    .option("--path <path>", "only this file or folder; may be repeated", collect)
    .option("--page <number>", "one page of it, quoted, as an agent gets it")
    .addOption(asOption())
    .action(async (session, options) => {
      const khala = new Khala();
      const writer = options.as === undefined ? hostWriter(khala) : khala.as(options.as);
      const report = await (writer ?? khala).changes({ session, paths: options.path });
      const { changes } = report;
      if (options.json || writer || options.page !== undefined) {
        const page = Number(options.page ?? 1);
        if (Number.isNaN(page)) throw new KhalaError("bad-input", `--page "${options.page}" is not a number.`);
        output(options, report, () =>
          changesPage(changes, page, (next) => `add \`--page ${next}\`, or narrow it by \`--path\``),
        );
        return;
      }
      if (changes.length === 0) remark(NO_CHANGES);
      for (const each of changes) {
        remark(summaryOf(each).join("\n"));
        print(each.diff.replace(/\n$/, ""));
      }
    }),

  command("resolve", "settle a conflict, or test work together, in a merged copy", [
    "resolve           # then edit and test in the folder that it names",
    "resolve --done",
    "resolve auth      # merge with this session's work, in conflict or not",
  ])
    .argument("[session]", "a session or branch (default: the one in conflict, else all live sessions)")
    .option("--done", "record the copy's files as the resolution, and remove it")
    .option("--abort", "remove the copy and its edits")
    .addOption(asOption())
    .action(async (session, options) => {
      const khala = new Khala();
      const writer = options.as === undefined ? hostWriter(khala) : khala.as(options.as);
      const wanted = { session, done: options.done, abort: options.abort };
      const result = await (writer ? writer.resolve(wanted) : resolveAsPerson(khala, wanted));
      output(options, result, () => result.text);
    }),

  command("merge", "merge as git would, and stage the recorded resolution", [
    "merge auth        # then git commit",
    "merge             # where a merge, rebase or cherry-pick has stopped",
  ])
    .argument("[ref]", "the branch or commit to merge into this checkout")
    .action(async (ref, options) => {
      const result = await new Khala().merge(ref);
      output(options, result, () => mergeText(result));
      if (result.conflicts.length > 0 || result.remarks.length > 0) process.exitCode = 1;
    }),
];

/** In this checkout, even if a session elsewhere has the person's name. */
async function resolveAsPerson(khala: Khala, options: ResolveOptions): Promise<ResolveResult> {
  const { resolve } = await import("../../collisions/resolve/resolve.ts");
  const project = khala.refreshed();
  return resolve(project, { place: project.place, name: loginName(), channel: "person" }, options);
}

function mergeText({ resolved, conflicts, operation, adjusted, remarks }: MergeResult): string {
  if (!operation && resolved.length + conflicts.length === 0) return "Already up to date.";
  const finish =
    !operation || operation === "merge" || operation === "squash" ? "git commit" : `git ${operation} --continue`;
  const undo = !operation || operation === "squash" ? "git reset --merge" : `git ${operation} --abort`;
  const next = conflicts.length > 0 ? "Settle the conflicts and `git add` them, then run" : "The result is staged. Run";
  return [
    ...resolved.map((path) => `${color.green("Resolved")} ${oneLine(path)}`),
    ...conflicts.map((path) => `${color.red("Conflict")} ${oneLine(path)}`),
    ...adjusted.map((id) => `Commit ${id.slice(0, 7)} will be replayed with its part of the resolution.`),
    ...remarks,
    `${next} \`${finish}\`. To undo it, run \`${undo}\`.`,
  ].join("\n");
}
