import { receiptLine } from "../format/receipt.ts";
import type { Session } from "../sessions/session.ts";
import { randomToken } from "../store/files.ts";
import { isRunning } from "../store/process.ts";
import { readingOf } from "./reader.ts";
import { READING, type ReadingChange, type Route, type Sent } from "./reading-state.ts";

// A host can drop what a hook answered: the user presses Esc or rewinds, another hook blocks the prompt, or ours times
// out. So a delivery counts only on evidence that it is in the conversation, and is made again when there is none.

/** A host's own record of the conversation. */
export interface Transcript {
  /** Takes in what the host has written since the last call. */
  refresh(): void;
  /** Whether the model has been sent the text with this receipt, and still has it. Undefined where it cannot tell yet. */
  holds(receipt: string, anchor: string | undefined): boolean | undefined;
}

/** What one hook shows about earlier deliveries. */
export interface Evidence {
  /** `answered`: the model has acted since. `restarted`: a new turn begins, so whatever had no answer was cut off. */
  readonly progress?: "answered" | "restarted" | undefined;
  readonly turn?: string | undefined;
  readonly anchor?: string | undefined;
  readonly transcript?: Pick<Transcript, "holds"> | undefined;
}

export const RECEIPT_BYTES = receiptLine(randomToken()).length;

/** Makes a delivery that can be undone, if it goes by a route on which it may be lost. */
export function ship(
  text: string,
  route: Route | undefined,
  content: { readonly keys: readonly string[]; readonly isBriefing?: boolean },
): { text: string; sent?: ReadingChange["sent"] } {
  if (!route || text === "") return { text };
  const receipt = randomToken();
  return { text: route.showsReceipt ? text + receiptLine(receipt) : text, sent: { ...route, ...content, receipt } };
}

export function weighEvidence(session: Session, { progress, turn, anchor, transcript }: Evidence): void {
  const hasArrived = (sent: Sent): boolean | undefined => {
    if (sent.process) return undefined;
    const found = sent.showsReceipt ? transcript?.holds(sent.receipt, sent.anchor) : undefined;
    if (found !== undefined || sent.isConfirmed || !progress) return found;
    if (progress === "answered" || sent.awaitsPrompt) return true;
    // A prompt that is typed while the model works belongs to the turn that is running.
    return turn !== undefined && turn === sent.turn ? undefined : false;
  };
  settle(session, hasArrived, anchor);
}

/** This command has printed its deliveries. */
export function confirmPrinted(session: Session): void {
  settle(session, (sent) => sent.process?.pid === process.pid || undefined);
}

/** Takes back what a command recorded and never printed. One whose process cannot be seen from here counts as ended. */
export function undoUnprinted(session: Session): void {
  settle(session, (sent) => (sent.process && !sent.isConfirmed && !isRunning(sent.process) ? false : undefined));
}

/** Keys of entries that were sent with no sign yet that they arrived. */
export function unconfirmedKeys(session: Session): string[] {
  return [...readingOf(session).sent.values()].flatMap(({ isConfirmed, keys }) => (isConfirmed ? [] : keys));
}

function settle(session: Session, hasArrived: (sent: Sent) => boolean | undefined, anchor?: string): void {
  const journal = session.journal(READING);
  for (let isStored = false; !isStored; ) {
    const { version } = journal;
    const [confirmed, lost]: [string[], string[]] = [[], []];
    for (const sent of journal.read().sent.values()) {
      const verdict = hasArrived(sent);
      if (verdict === false) lost.push(sent.receipt);
      else if (verdict && !sent.isConfirmed) confirmed.push(sent.receipt);
    }
    // A commit, since a command may confirm its delivery and end between our reading and our look at its process.
    isStored = confirmed.length + lost.length === 0 || journal.commit({ confirmed, lost, anchor }, version);
  }
}
