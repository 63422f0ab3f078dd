import { addAll, type StateKind } from "../../sessions/journal.ts";
import type { Session } from "../../sessions/session.ts";

/** One command's threat to one sibling. */
export interface Threat {
  /** Stands for the command and the sibling, however the line around it is spelled. */
  readonly key: string;
  /** Each stands for one file in the state that it has now, and for what would happen to it. */
  readonly versions: readonly string[];
}

interface Stops {
  /** The commands that were stopped, and when, for as long as they have not been run again. */
  readonly waiting: Map<string, number>;
  /** What each command was stopped for. */
  readonly shown: Set<string>;
  /** What the session went on to take, which no other command is stopped for either. */
  readonly accepted: Set<string>;
}

/** How long a stopped command may be repeated to confirm it, even if the sibling has edited those files again since. */
const SECOND_ATTEMPT_MS = 30 * 60_000;

const STOPS: StateKind<Stops, { threats: readonly Threat[]; stoppedAt?: number }> = {
  name: "command-stops",
  isPerAgent: true,
  initial: () => ({ waiting: new Map(), shown: new Set(), accepted: new Set() }),
  apply({ waiting, shown, accepted }, { threats, stoppedAt }) {
    for (const { key, versions } of threats) {
      if (stoppedAt === undefined) waiting.delete(key);
      else waiting.set(key, stoppedAt);
      if (stoppedAt === undefined) addAll(accepted, versions);
      else for (const version of versions) shown.add(key + version);
    }
  },
};

/** Whether to stop a line with these threats. Throws if the stop cannot be stored, since every repeat would be stopped too. */
export function stopsOnce(session: Session, threats: readonly Threat[]): boolean {
  if (threats.length === 0) return false;
  const journal = session.journal(STOPS);
  const { waiting, shown, accepted } = journal.read();
  const isNews = ({ key, versions }: Threat): boolean =>
    Date.now() - (waiting.get(key) ?? 0) > SECOND_ATTEMPT_MS &&
    versions.some((version) => !shown.has(key + version) && !accepted.has(version));
  const stops = threats.some(isNews);
  journal.add({ threats, ...(stops && { stoppedAt: Date.now() }) });
  return stops;
}
