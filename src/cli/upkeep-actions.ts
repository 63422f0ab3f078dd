import { listResolutions, removeResolutions } from "../collisions/resolve/store.ts";
import { repositionReaders } from "../delivery/reposition.ts";
import { KhalaError, messageOf } from "../errors.ts";
import { oneLine } from "../format/harmless.ts";
import { bareId } from "../format/identity.ts";
import { shorten } from "../format/limits.ts";
import { redactEntry } from "../format/records.ts";
import { counted } from "../format/words.ts";
import { promotedCopies } from "../insights/promote/promoted.ts";
import { Khala } from "../library/khala.ts";
import { isStoreTracked } from "../recovery/ignore.ts";
import type { Choice } from "../recovery/purge/find.ts";
import { textsOf } from "../recovery/purge/matching.ts";
import { type Plan, planPurge } from "../recovery/purge/plan.ts";
import { purge } from "../recovery/purge/purge.ts";
import { restore } from "../recovery/restore.ts";
import { inWords } from "../recovery/vanished.ts";
import { isConfirmed } from "./ask.ts";
import { isTerminal, output, warn } from "./output.ts";

export async function runRestore(options: { json?: true }): Promise<void> {
  const project = new Khala().refreshed();
  const restored = await restore(project);
  repositionReaders(project);
  const isNothing = restored.insights + restored.stream === 0;
  output(options, { restored }, () =>
    isNothing ? "Nothing to restore: no entry has vanished." : `Restored ${inWords(restored)}.`,
  );
}

export async function runPurge(ids: string[], options: Choice & { json?: true; yes?: true }): Promise<void> {
  const { matching, all } = options;
  if (matching?.trim() === "") throw new KhalaError("bad-input", "--matching is empty. Give the text, or use --all.");
  if (all && (ids.length > 0 || matching !== undefined)) {
    throw new KhalaError("bad-input", "--all takes every entry. Give it alone, or leave it out to choose some.");
  }
  const { project } = new Khala();
  const plan = planPurge(project, { ids: ids.map(bareId), matching, all });
  const purged = plan.counts;
  if (purged.insights + purged.stream === 0 && plan.isLocal) {
    return output(
      options,
      { purged },
      () => "No entry has vanished. To purge others, give ids, --matching TEXT or --all.",
    );
  }
  if (!options.yes) await confirm(plan, all ? listResolutions(project.place).length : 0);

  // Instruction files are the person's, so a purge only names them.
  const promoted = plan.isLocal ? [] : promotedCopies(project, plan.takes);
  await purge(project, plan);
  if (all) removeResolutions(project.place);
  repositionReaders(project);
  if (plan.isLocal) {
    return output(options, { purged }, () => `Forgot ${describe(plan)} in this clone. Any synced copies stay.`);
  }
  await (await import("../sync/foreground.ts")).syncOnce(project).catch((error) => {
    warn(`The sync server and the other machines keep their copies until the next connection. ${messageOf(error)}`);
  });
  output(
    options,
    { purged },
    () => `Purged ${describe(plan)}. If any held a secret, change it: sessions may have read it.`,
  );
  for (const { id, file } of promoted) warn(`${file} still has ${id}, which was promoted. Take that item out by hand.`);
  if (isStoreTracked(project, project.place.store)) {
    warn("Git tracks .khala/, so its history and other branches keep what was committed.");
  }
}

function describe({ all, matching, counts }: Plan): string {
  const strays = all ? "text in the files" : matching !== undefined && "line with that text";
  if (!strays) return inWords(counts);
  const hasEntries = counts.insights + counts.stream > 0;
  return hasEntries ? `${inWords(counts)}, and any other ${strays}` : `any ${strays} (no entry matches)`;
}

async function confirm(plan: Plan, resolutions: number): Promise<void> {
  const lines = plan.preview.map((source) => {
    const entry = redactEntry(source);
    return `  ${entry.id} ${oneLine(shorten(`${entry.session}: ${textsOf(entry)[0]}`, 100))}`;
  });
  if (plan.wordings > lines.length) lines.push(`  and ${plan.wordings - lines.length} more`);
  if (resolutions > 0) lines.push(`It also removes ${counted(resolutions, "recorded resolution")} of conflicts.`);
  const reach = plan.isLocal
    ? "from this clone and its backup. Any synced copies stay"
    : "from every copy, synced ones included";
  const summary = [`This removes ${describe(plan)} for good, ${reach}.`, ...lines];
  if (!isTerminal(0)) {
    throw new KhalaError(
      "bad-input",
      `${summary.join("\n")}\nNothing was purged. Confirm at a terminal, or add --yes.`,
    );
  }
  process.stderr.write(`${summary.join("\n")}\n`);
  if (!(await isConfirmed("Purge?"))) throw new KhalaError("bad-input", "Nothing was purged.");
}
