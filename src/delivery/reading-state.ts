import { addAll, deleteAll, type StateKind } from "../sessions/journal.ts";
import type { Position } from "../store/position.ts";
import type { ProcessMark } from "../store/process.ts";

/** How a delivery leaves Khala, where it may yet fail to reach the model. */
export interface Route {
  /** The host's ids for the turn, and for the prompt or tool call that the text is attached to. */
  readonly turn?: string | undefined;
  readonly anchor?: string | undefined;
  /** The text ends with its receipt, for a host that can look for that in the conversation. */
  readonly showsReceipt?: boolean | undefined;
  /** It follows a compaction or a clearing, and waits in the conversation for the next prompt. */
  readonly awaitsPrompt?: boolean | undefined;
  /** The command that is to print it. */
  readonly process?: ProcessMark | undefined;
}

interface Shipment extends Route {
  readonly receipt: string;
  /** Keys of the entries that were news in it. */
  readonly keys: readonly string[];
  readonly isBriefing?: boolean | undefined;
}

/** A delivery, with what it takes to undo it. */
export interface Sent extends Shipment, Pick<ReadingChange, "shown" | "covered" | "notes"> {
  readonly from: Position | undefined;
  readonly isConfirmed: boolean;
}

/** What one session or subagent has been given. It holds ids, keys and paths, but no insight's text. */
export interface Reading {
  /** How far the insights have been read. Undefined before the first briefing. */
  position: Position | undefined;
  /** Keys of entries that are no longer news, and `withdrawnToken`s. */
  readonly passed: Set<string>;
  /** Keys of entries that are news again, because their delivery was lost. */
  readonly owed: Set<string>;
  /** Ids of insights: in the model's context in full; ever given in full; given at least by title. */
  readonly shown: Set<string>;
  readonly received: Set<string>;
  readonly believed: Set<string>;
  /** When a briefing or news gave each of the shown insights. */
  readonly shownAt: Map<string, number>;
  /** It has read the whole file, so it may believe any insight. */
  hasReadAll: boolean;
  /** Files whose insights have all been given. */
  readonly covered: Set<string>;
  /** Keys of the notes given, and of entries that a display has announced to the user. */
  readonly notes: Set<string>;
  readonly announced: Set<string>;
  isBriefingDue: boolean;
  /** The last briefing had no room for every insight in full. */
  hasLeftOut: boolean;
  /** By receipt, the deliveries since the context was last compacted or cleared. */
  readonly sent: Map<string, Sent>;
}

export interface ReadingChange {
  /** `compacted`: what was shown is no longer in the model's context. `cleared`: nor is any summary of it. */
  readonly forget?: "compacted" | "cleared";
  readonly position?: Position | undefined;
  readonly passed?: readonly string[] | undefined;
  /** Ids of insights given in full, and of those only named. */
  readonly shown?: readonly string[] | undefined;
  readonly named?: readonly string[] | undefined;
  /** When they were delivered. */
  readonly at?: number;
  readonly hasReadAll?: boolean;
  readonly covered?: readonly string[] | undefined;
  readonly notes?: readonly string[] | undefined;
  readonly announced?: readonly string[];
  readonly isBriefingDue?: boolean;
  /** Set by a briefing. */
  readonly hasLeftOut?: boolean;
  readonly sent?: Shipment | undefined;
  /** Receipts of deliveries that are known to have arrived, and of those that have not. */
  readonly confirmed?: readonly string[];
  readonly lost?: readonly string[];
  /** The prompt for which the confirmed deliveries were waiting, if any were. */
  readonly anchor?: string | undefined;
}

export const READING: StateKind<Reading, ReadingChange> = {
  name: "reading",
  isPerAgent: true,
  hasSummary: true,
  initial: () => ({
    position: undefined,
    passed: new Set(),
    owed: new Set(),
    shown: new Set(),
    received: new Set(),
    believed: new Set(),
    shownAt: new Map(),
    hasReadAll: false,
    covered: new Set(),
    notes: new Set(),
    announced: new Set(),
    isBriefingDue: false,
    hasLeftOut: false,
    sent: new Map(),
  }),
  apply(state, change) {
    for (const receipt of change.confirmed ?? []) {
      const sent = state.sent.get(receipt);
      const anchor = sent?.awaitsPrompt ? change.anchor : sent?.anchor;
      if (sent) state.sent.set(receipt, { ...sent, anchor, isConfirmed: true });
    }
    for (const receipt of change.lost ?? []) undo(state, receipt);
    if (change.forget) forget(state, change.forget);
    record(state, change);
  },
};

function record(state: Reading, change: ReadingChange): void {
  const { sent, shown, covered, notes } = change;
  if (sent) state.sent.set(sent.receipt, { ...sent, shown, covered, notes, from: state.position, isConfirmed: false });
  // A new briefing may leave out other insights about the same files.
  if (change.hasLeftOut !== undefined) state.covered.clear();
  state.position = change.position ?? state.position;
  state.hasReadAll = change.hasReadAll ?? state.hasReadAll;
  state.isBriefingDue = change.isBriefingDue ?? state.isBriefingDue;
  state.hasLeftOut = change.hasLeftOut ?? state.hasLeftOut;
  for (const field of ["passed", "covered", "notes", "announced"] as const) addAll(state[field], change[field]);
  for (const ids of [state.shown, state.received, state.believed]) addAll(ids, shown);
  if (change.at) for (const id of shown ?? []) state.shownAt.set(id, change.at);
  addAll(state.believed, change.named);
  deleteAll(state.owed, change.passed);
}

/** The reader still counts as believing what was in it, since an unneeded correction does no harm. */
function undo(state: Reading, receipt: string): void {
  const sent = state.sent.get(receipt);
  if (!sent) return;
  state.sent.delete(receipt);
  addAll(state.owed, sent.keys);
  for (const ids of [state.shown, state.received, state.shownAt]) deleteAll(ids, sent.shown);
  deleteAll(state.covered, sent.covered);
  deleteAll(state.notes, sent.notes);
  state.isBriefingDue ||= sent.isBriefing === true;
  const { from } = sent;
  // A position from before a rewrite makes the next read a whole one, which finds the entries too.
  const isBehind = from && state.position?.inode === from.inode && state.position.resume < from.resume;
  if (from && sent.keys.length > 0 && !isBehind) state.position = from;
}

function forget(state: Reading, what: NonNullable<ReadingChange["forget"]>): void {
  for (const { receipt, isConfirmed } of [...state.sent.values()]) if (!isConfirmed) undo(state, receipt);
  for (const collection of [state.sent, state.covered, state.shown, state.shownAt]) collection.clear();
  state.isBriefingDue = true;
  if (what === "compacted") return;
  state.believed.clear();
  state.hasReadAll = false;
}
