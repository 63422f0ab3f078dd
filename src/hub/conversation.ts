import type { Route } from "../delivery/reading-state.ts";
import type { Evidence, Transcript } from "../delivery/receipts.ts";
import { weighEvidence } from "../delivery/receipts.ts";
import type { Session } from "../sessions/session.ts";
import { tryOrLog } from "../store/error-log.ts";
import type { Caller, Conversation, SessionEvent } from "./events.ts";

class OpenTranscript {
  #open: { readonly id: string; readonly transcript: Transcript } | undefined;

  /** Up to date. */
  of(source: Conversation["transcript"]): Transcript | undefined {
    if (!source) return undefined;
    if (this.#open?.id !== source.id) this.#open = { id: source.id, transcript: source.open() };
    this.#open.transcript.refresh();
    return this.#open.transcript;
  }
}

function progressOf(event: SessionEvent): Evidence["progress"] {
  if (event.kind === "prompt" || event.kind === "command") return "restarted";
  if (event.kind === "turn-end") return event.interrupted ? undefined : "answered";
  return ["before-edit", "before-command", "after-tools", "delegation"].includes(event.kind) ? "answered" : undefined;
}

/** Settles earlier deliveries by what this event shows, and returns the route that its own reply takes. */
export function followConversation(session: Session, caller: Caller, event: SessionEvent): Route {
  if (event.kind === "rewound") {
    weighEvidence(session, { transcript: { holds: (receipt) => event.receipts.includes(receipt) } });
  }
  const { conversation } = caller;
  const read = (): Transcript | undefined => session.state(OpenTranscript).of(conversation?.transcript);
  const transcript = tryOrLog(session.place, "read the host's transcript", read);
  weighEvidence(session, {
    progress: progressOf(event),
    turn: conversation?.turn,
    anchor: conversation?.anchor,
    transcript,
  });
  // If the model has answered this anchor already, its answer says nothing about the reply that is yet to come.
  const isSpent = transcript?.holds("", conversation?.anchor) === false;
  const awaitsPrompt = event.kind === "compacted" || event.kind === "cleared";
  return { ...routeOf(caller), awaitsPrompt, ...(isSpent && { anchor: undefined }) };
}

export function routeOf({ conversation }: Caller): Route {
  return { turn: conversation?.turn, anchor: conversation?.anchor, showsReceipt: conversation !== undefined };
}
