import { existsSync } from "node:fs";
import { findProgram, type Layout } from "./machine.ts";
import { plan } from "./plan.ts";
import type { Receipt } from "./receipt.ts";
import type { Edit, HostSetup, NamedSetup } from "./setup.ts";

export function isPresent(machine: Layout, setup: HostSetup): boolean {
  return existsSync(setup.folder(machine)) || findProgram(machine, setup.program) !== undefined;
}

/** A host's edits on record under its present folder. Each folder is a profile, and installing one keeps the others. */
export function recordKey(machine: Layout, setup: NamedSetup): string {
  return `${setup.name} ${setup.folder(machine)}`;
}

/**
 * The edits that Khala has made for a host. Where there is no record, as when the host's folder was copied from another
 * machine, one edit that is exactly in place shows that the others are Khala's too.
 */
export function installedEdits(machine: Layout, setup: NamedSetup, receipt: Receipt): readonly Edit[] {
  const recorded = receipt.hosts[recordKey(machine, setup)];
  if (recorded) return recorded;
  const edits = setup.edits(machine);
  return edits.some((edit) => isInPlace(edit, receipt)) ? edits : [];
}

function isInPlace(edit: Edit, receipt: Receipt): boolean {
  try {
    return plan([], [edit], receipt).length === 0;
  } catch {
    // A file that would be refused is someone else's, or damaged. `install` then says which.
    return false;
  }
}
