import type { Conversation } from "../hub/events.ts";
import { randomToken } from "../store/files.ts";

/**
 * For a host whose record of the conversation is complete whenever the user sends a prompt: a delivery that is not in it
 * then was dropped or taken back. `read` gives the receipts in the record, or undefined if there is no record to go by.
 * Other events leave `read` out, so that a tool call never waits for a long conversation to be read.
 */
export function conversationWith(read?: () => Iterable<string> | undefined): Conversation {
  if (!read) return {};
  let receipts: Set<string> | undefined;
  const refresh = (): void => {
    const found = read();
    receipts = found && new Set(found);
  };
  // A new id each time, since the hub keeps what it has opened and `read` belongs to this event.
  return { transcript: { id: randomToken(), open: () => ({ refresh, holds: (receipt) => receipts?.has(receipt) }) } };
}
