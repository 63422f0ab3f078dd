import { existsSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { KhalaError, messageOf } from "../errors.ts";
import { copyState, installCopy, removeCopy } from "./app-copy.ts";
import { freeLink, makeLink, ownLinks, pathAdvice } from "./command-link.ts";
import { removeEmptyFolders } from "./disk.ts";
import { launcherText } from "./launcher.ts";
import { findProgram, type Layout } from "./machine.ts";
import { type Change, carryOut, inPlace, plan, type Step } from "./plan.ts";
import { type Receipt, readReceipt, removeReceipt, writeReceipt } from "./receipt.ts";
import type { Edit, HostSetup } from "./setup.ts";

export interface NamedSetup extends HostSetup {
  readonly name: string;
}

export interface HostOutcome {
  readonly host: string;
  readonly title: string;
  readonly status: "installed" | "removed" | "unchanged" | "absent" | "refused";
  readonly changes: readonly Change[];
  /** What the user must still do. */
  readonly steps: readonly string[];
  readonly error?: string;
}

export interface Outcome {
  readonly dryRun: boolean;
  readonly launcher: string;
  /** To Khala's own copy, its launcher and its command. */
  readonly changes: readonly Change[];
  readonly hosts: readonly HostOutcome[];
  readonly steps: readonly string[];
}

export interface Request {
  readonly setups: readonly NamedSetup[];
  /** The user named these hosts, so they need not be present. */
  readonly named: boolean;
  readonly dryRun: boolean;
}

export function isPresent(machine: Layout, setup: HostSetup): boolean {
  return existsSync(setup.folder(machine)) || findProgram(machine, setup.program) !== undefined;
}

function planLauncher(machine: Layout, receipt: Receipt): Step[] {
  const text = launcherText(machine, process.execPath);
  const edits: Edit[] = [{ kind: "file", file: machine.launcher, text, executable: true }];
  return plan(edits, edits, receipt);
}

/** A host's edits on record under its present folder. Each folder is a profile, and installing one keeps the others. */
export function recordKey(machine: Layout, setup: NamedSetup): string {
  return `${setup.name} ${setup.folder(machine)}`;
}

export function install(machine: Layout, { setups, named, dryRun }: Request): Outcome {
  const receipt = readReceipt(machine);
  const copy = copyState(machine);
  const launcher = planLauncher(machine, receipt);
  const link = freeLink(machine);
  const changes: Change[] = launcher.map(asChange);
  if (copy !== "current") changes.unshift({ action: copy === "missing" ? "create" : "update", file: machine.app });
  if (link) changes.push({ action: "create", file: link });
  // Decided before any write, since one host's files may lie in another's folder.
  const chosen = setups.filter((setup) => named || isPresent(machine, setup));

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
        const steps = plan(receipt.hosts[key] ?? [], wanted, receipt);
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
    if (chosen.length === 0) {
      steps.unshift(`No agent was found. Name one, or give any MCP client this server: ${machine.shellLine("mcp")}`);
    }
    return { dryRun, launcher: machine.launcher, changes, hosts, steps };
  } catch (error) {
    const message = `Cannot install into ${machine.data}: ${messageOf(error)}. Make it writable, then run this again.`;
    throw new KhalaError("install-failed", message, { cause: error });
  }
}

export function uninstall(machine: Layout, { setups, named, dryRun }: Request): Outcome {
  const receipt = readReceipt(machine);
  const hosts = setups.map((setup) =>
    attempt(setup, () => {
      const keys = Object.keys(receipt.hosts).filter((key) => key.startsWith(`${setup.name} `));
      const had = [...keys.flatMap((key) => receipt.hosts[key] ?? []), ...inPlace(setup.edits(machine), receipt)];
      const steps = plan(had, [], receipt);
      if (!dryRun) carryOut(steps, receipt);
      for (const key of keys) delete receipt.hosts[key];
      return outcomeOf(setup, steps.length ? "removed" : "absent", steps);
    }),
  );
  // A host that still points at the launcher would show an error at every tool call.
  const needed = Object.keys(receipt.hosts).length > 0 || hosts.some(({ status }) => status === "refused");
  const goes = !needed && (!named || hosts.some(({ status }) => status === "removed"));
  const own = goes ? [...ownLinks(machine), ...[machine.launcher, machine.app].filter(existsSync)] : [];
  if (!dryRun) {
    if (goes) {
      removeCopy(machine);
      for (const file of own) rmSync(file, { force: true });
      removeReceipt(machine);
      receipt.made.add(machine.data).add(dirname(machine.launcher));
    }
    removeEmptyFolders(receipt.made);
    if (!goes && existsSync(machine.data)) writeReceipt(machine, receipt);
  }
  const changes = own.map((file): Change => ({ action: "remove", file }));
  const steps = goes ? ["Each project's .khala folder is kept. Restart the sessions that are open."] : [];
  return { dryRun, launcher: machine.launcher, changes, hosts, steps: own.length > 0 ? steps : [] };
}

const asChange = ({ action, file }: Change): Change => ({ action, file });

function outcomeOf(setup: NamedSetup, status: HostOutcome["status"], steps: readonly Step[] = []): HostOutcome {
  return { host: setup.name, title: setup.title, status, changes: steps.map(asChange), steps: [] };
}

/** One host's bad file does not hold back the others. */
function attempt(setup: NamedSetup, work: () => HostOutcome): HostOutcome {
  try {
    return work();
  } catch (error) {
    return { ...outcomeOf(setup, "refused"), error: messageOf(error) };
  }
}
