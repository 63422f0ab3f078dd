import type { Caller } from "../../hub/events.ts";
import { conversationWith } from "../conversation.ts";
import { text } from "../payload.ts";
import { receiptsInTranscript } from "./transcript.ts";

export const HOST = "codex";

/** A subagent is a thread of its own under its parent's session id. */
export function callerOf(session: unknown, thread: unknown, cwd: string, transcript = ""): Caller | undefined {
  const id = text(session);
  if (!id || !cwd) return undefined;
  const agent = thread === id ? undefined : text(thread) || undefined;
  const conversation = conversationWith(transcript && !agent ? () => receiptsInTranscript(transcript) : undefined);
  return { host: HOST, id, agent, cwd, conversation };
}
