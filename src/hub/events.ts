import type { Delivery } from "../delivery/delivery.ts";
import type { Transcript } from "../delivery/receipts.ts";
import type { CommandRun, PendingCommand } from "../sessions/feature.ts";
import type { Origin } from "../sessions/origin.ts";

/** Who an event or a tool call comes from, in the host's own terms. */
export interface Caller {
  readonly host: string;
  /** The session id that the host gave this very hook or call. */
  readonly id: string;
  /** Set when a subagent acts under its parent's id. */
  readonly agent?: string | undefined;
  readonly cwd: string;
  /** The user's own name for the session, which auto-join prefers to the branch. */
  readonly title?: string | undefined;
  /** The process whose end means that the session is gone. Defaults to this one where it is long-lived. */
  readonly pid?: number | undefined;
  /** The host's own process, where it restarts a server that has died. The session then lasts while either runs. */
  readonly clientPid?: number | undefined;
  /** The model has not yet answered in this conversation. If it has not joined, that counts as `cleared`. */
  readonly isFresh?: boolean | undefined;
  /** Set by a host that can look into the conversation. Each delivery then ends with a receipt to look for. */
  readonly conversation?: Conversation | undefined;
  /** Asked only about a conversation that has not joined, until it has an answer. */
  readonly origin?: (() => Origin | undefined) | undefined;
}

export interface Conversation {
  /** The host's ids for the running turn, and for the prompt or tool call that this reply will be attached to. */
  readonly turn?: string | undefined;
  readonly anchor?: string | undefined;
  /** `open` is called once for each `id`, and what it returns is kept. */
  readonly transcript?: { readonly id: string; open(): Transcript } | undefined;
  /** Whether it goes on under another id, so that its session must outlast this process. */
  readonly hasMoved?: (() => boolean) | undefined;
}

/** Paths are absolute, or relative to the caller's `cwd`. */
export interface ToolUse {
  readonly read: readonly string[];
  readonly edited: readonly string[];
  /** Shell commands whose outcome the host reports. */
  readonly commands: readonly CommandRun[];
}

export type SessionEvent =
  /** The user typed the Khala command; `args` is what follows it. */
  | { readonly kind: "command"; readonly args: string }
  /** The host has opened a conversation: a new one, a fork, or one that it resumes. */
  | { readonly kind: "start" }
  | { readonly kind: "prompt"; readonly text: string }
  /** The reply to these two may hold `deny`, and never holds `context`. */
  | { readonly kind: "before-edit"; readonly paths: readonly string[] }
  /** `folder` is where the line starts, absolute or from the caller's `cwd`. */
  | ({ readonly kind: "before-command"; readonly folder: string } & Omit<PendingCommand, "cwd">)
  /** With `silent` the host drops this event's context, so what is due waits for the next event. */
  | ({ readonly kind: "after-tools"; readonly silent?: boolean } & ToolUse)
  | { readonly kind: "subagent-start" }
  /** For hosts whose subagents look like the parent: while a call is open, events count as a subagent's. */
  | { readonly kind: "delegation"; readonly open: boolean }
  | { readonly kind: "compacted"; readonly silent?: boolean }
  /** The conversation starts afresh under a new id. The session that last ended with `cleared` in this process goes on. */
  | { readonly kind: "cleared"; readonly silent?: boolean }
  /** The user took back part of the conversation. `receipts` are those of the deliveries that are left. */
  | { readonly kind: "rewound"; readonly receipts: readonly string[] }
  /** With `interrupted` the user cut the turn off, so its end does not show that the model got anything. */
  | { readonly kind: "turn-end"; readonly interrupted?: boolean }
  /** A display asks what to draw. It is no sign of activity, and the reply holds only `status` and `notice`. */
  | { readonly kind: "glance" }
  /** With `cleared` the process turns to another conversation, which may carry the session on. */
  | { readonly kind: "end"; readonly cleared?: boolean };

/** An empty reply adds nothing anywhere. */
export interface Reply {
  /** For the model. At most 8,000 bytes. */
  readonly context?: string | undefined;
  /** For the user's eyes only. */
  readonly notice?: string | undefined;
  /** The session's name and its live siblings, on one line. Absent when it has not joined. */
  readonly status?: string | undefined;
  /** Why this edit or command is stopped. */
  readonly deny?: string | undefined;
}

/** Never throws. */
export type Handle = (caller: Caller, event: SessionEvent) => Reply;

export function replyOf({ text, notice }: Delivery): Reply {
  return { context: text || undefined, notice };
}
