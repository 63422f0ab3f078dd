import { messageOf } from "../errors.ts";
import type { Change } from "./plan.ts";
import type { NamedSetup } from "./setup.ts";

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

export const asChange = ({ action, file }: Change): Change => ({ action, file });

export function outcomeOf(
  setup: NamedSetup,
  status: HostOutcome["status"],
  changes: readonly Change[] = [],
): HostOutcome {
  return { host: setup.name, title: setup.title, status, changes: changes.map(asChange), steps: [] };
}

/** One host's bad file does not hold back the others. */
export function attempt(setup: NamedSetup, work: () => HostOutcome): HostOutcome {
  try {
    return work();
  } catch (error) {
    return { ...outcomeOf(setup, "refused"), error: messageOf(error) };
  }
}
