import type { Caller } from "../../hub/events.ts";
import { text } from "../payload.ts";

export const HOST = "codex";

/** A subagent is a thread of its own under its parent's session id. */
export function callerOf(session: unknown, thread: unknown, cwd: string): Caller | undefined {
  const id = text(session);
  if (!id || !cwd) return undefined;
  return { host: HOST, id, agent: thread === id ? undefined : text(thread) || undefined, cwd };
}
