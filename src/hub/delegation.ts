import type { StateKind } from "../sessions/journal.ts";
import type { Session } from "../sessions/session.ts";

// On a host that does not tell a subagent from its parent, events count as a subagent's while a delegating call is open.

const DELEGATIONS: StateKind<{ open: number; rounds: number }, "open" | "close" | "close-all"> = {
  name: "delegations",
  initial: () => ({ open: 0, rounds: 0 }),
  apply(state, change) {
    if (change === "open" && state.open === 0) state.rounds++;
    state.open = { open: state.open + 1, close: Math.max(0, state.open - 1), "close-all": 0 }[change];
  },
};

/** The id of the subagent that events stand for now, if any. */
export function openDelegation(session: Session): string | undefined {
  const { open, rounds } = session.journal(DELEGATIONS).read();
  return open > 0 ? `delegation ${rounds}` : undefined;
}

export function countDelegation(session: Session, isOpening: boolean): void {
  session.journal(DELEGATIONS).add(isOpening ? "open" : "close");
}

/** A cancelled delegation never reports its end, so each prompt closes them all. */
export function closeDelegations(session: Session): void {
  if (openDelegation(session)) session.journal(DELEGATIONS).add("close-all");
}
