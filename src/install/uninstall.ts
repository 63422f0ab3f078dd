import { existsSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { clearErrorLog } from "../store/error-log.ts";
import { removeCopy } from "./app-copy.ts";
import { ownLinks } from "./command-link.ts";
import { removeEmptyFolders } from "./disk.ts";
import type { Layout } from "./machine.ts";
import { attempt, type Outcome, outcomeOf, type Request } from "./outcome.ts";
import { type Change, carryOut, plan } from "./plan.ts";
import { installedEdits, recordKey } from "./presence.ts";
import { readReceipt, removeReceipt, writeReceipt } from "./receipt.ts";

export function uninstall(machine: Layout, { setups, named, dryRun }: Request): Outcome {
  const receipt = readReceipt(machine);
  const hosts = setups.map((setup) =>
    attempt(setup, () => {
      const keys = Object.keys(receipt.hosts).filter((key) => key.startsWith(`${setup.name} `));
      const elsewhere = keys
        .filter((key) => key !== recordKey(machine, setup))
        .flatMap((key) => receipt.hosts[key] ?? []);
      const had = [...elsewhere, ...installedEdits(machine, setup, receipt)];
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
      clearErrorLog();
      receipt.made.add(machine.data).add(dirname(machine.launcher));
    }
    removeEmptyFolders(receipt.made);
    if (!goes && existsSync(machine.data)) writeReceipt(machine, receipt);
  }
  const changes = own.map((file): Change => ({ action: "remove", file }));
  const steps = own.length > 0 ? ["Each project's .khala folder is kept. Restart the sessions that are open."] : [];
  return { dryRun, launcher: machine.launcher, changes, hosts, steps };
}
