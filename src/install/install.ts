import { KhalaError, messageOf } from "../errors.ts";
import { copyState, installCopy, requireSoundSource } from "./app-copy.ts";
import { clientVersion, tooOld } from "./client-version.ts";
import { freeLink, makeLink, pathAdvice } from "./command-link.ts";
import { removeEmptyFolders } from "./disk.ts";
import { launcherText } from "./launcher.ts";
import { findProgram, type Layout } from "./machine.ts";
import { asChange, attempt, type Outcome, outcomeOf, type Request } from "./outcome.ts";
import { type Change, carryOut, type InstallStep, plan } from "./plan.ts";
import { installedEdits, isPresent, recordKey } from "./presence.ts";
import { type Receipt, readReceipt, writeReceipt } from "./receipt.ts";
import type { Edit } from "./setup.ts";

const AUTO_JOIN_STEP = "So that no session is left out, run `khala auto on` in a project: each then joins by itself.";

export async function install(machine: Layout, { setups, named, dryRun }: Request): Promise<Outcome> {
  requireSoundSource(machine);
  const receipt = readReceipt(machine);
  const copy = copyState(machine);
  const launcher = planLauncher(machine, receipt);
  const link = freeLink(machine);
  const changes: Change[] = launcher.map(asChange);
  if (copy !== "current") changes.unshift({ action: copy === "missing" ? "create" : "update", file: machine.app });
  if (link) changes.push({ action: "create", file: link });
  // Decided before any write, since one host's files may lie in another's folder.
  const chosen = setups.filter((setup) => named || isPresent(machine, setup));
  const versions = await Promise.all(chosen.map((setup) => clientVersion(machine, setup)));

  try {
    if (!dryRun) {
      if (copy !== "current") installCopy(machine, receipt.made);
      carryOut(launcher, receipt);
      if (link) makeLink(machine, link, receipt.made);
    }
    const hosts = setups.map((setup) => {
      if (!chosen.includes(setup)) return outcomeOf(setup, "absent");
      const key = recordKey(machine, setup);
      const wanted = setup.edits(machine);
      return attempt(setup, () => {
        const fault = tooOld(setup, versions[chosen.indexOf(setup)]);
        if (fault) throw new Error(`${fault} Its files were left untouched. Upgrade it, then run this again.`);
        const steps = plan(installedEdits(machine, setup, receipt), wanted, receipt);
        if (!dryRun) {
          carryOut(steps, receipt);
          receipt.hosts[key] = wanted;
        }
        return { ...outcomeOf(setup, steps.length ? "installed" : "unchanged", steps), steps: setup.steps };
      });
    });
    if (!dryRun) {
      removeEmptyFolders(receipt.made);
      writeReceipt(machine, receipt);
    }
    const steps = link || findProgram(machine, "khala") ? [] : [pathAdvice(machine)];
    if (hosts.some(({ status }) => status === "installed")) steps.push(AUTO_JOIN_STEP);
    if (chosen.length === 0) {
      steps.unshift(`No agent was found. Name one, or give any MCP client this server: ${machine.shellLine("mcp")}`);
    }
    return { dryRun, launcher: machine.launcher, changes, hosts, steps };
  } catch (error) {
    const message = `Cannot install into ${machine.data}: ${messageOf(error)}. Make it writable, then run this again.`;
    throw new KhalaError("install-failed", message, { cause: error });
  }
}

function planLauncher(machine: Layout, receipt: Receipt): InstallStep[] {
  const text = launcherText(machine, process.execPath);
  const edits: Edit[] = [{ kind: "file", file: machine.launcher, text, executable: true }];
  return plan(edits, edits, receipt);
}
