import { harmless } from "../../format/harmless.ts";
import type { HostOutcome, Outcome } from "../../install/outcome.ts";
import type { Change } from "../../install/plan.ts";
import type { Check } from "../../store/check.ts";
import { color } from "../output.ts";

const MARKS = { ok: color.green("✓"), warn: color.yellow("!"), fail: color.red("✗") };

/** `absent` is the verdict on a host that there was nothing to do for. */
export function outcomeLines({ dryRun, changes, hosts, steps }: Outcome, absent: string): string {
  const changeLine = ({ action, file }: Change): string => color.dim(`  ${action} ${harmless(file)}`);
  const stepLines = (lines: readonly string[]): string[] => (dryRun ? [] : lines.map(harmless));
  const verdicts: Record<HostOutcome["status"], string> = {
    installed: color.green(dryRun ? "would be installed" : "installed"),
    removed: color.green(dryRun ? "would be removed" : "removed"),
    unchanged: "up to date",
    absent: color.dim(absent),
    refused: color.red("refused"),
  };
  return [
    ...(changes.length > 0 ? [color.bold("Khala"), ...changes.map(changeLine)] : []),
    ...hosts.flatMap((host) => [
      `${color.bold(host.title)}: ${verdicts[host.status]}`,
      ...host.changes.map(changeLine),
      ...stepLines(host.steps).map((step) => `  ${step}`),
    ]),
    ...stepLines(steps).map((step) => `\n${step}`),
    ...(dryRun ? ["\nThis was a dry run. Nothing was changed."] : []),
  ].join("\n");
}

export function checkLines({ status, message, fix }: Check): string {
  return `${MARKS[status]} ${harmless(message)}${fix ? `\n  ${harmless(fix)}` : ""}`;
}
