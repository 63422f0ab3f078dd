import type { Host } from "../../src/hosts/host.ts";
import type { Caller, Reply, SessionEvent } from "../../src/hub/events.ts";

/** What a host makes of one payload, when every event gets `reply`. */
export function decoded(host: Host, payload: unknown, reply: Reply = {}, meta = {}) {
  const [callers, events]: [Caller[], SessionEvent[]] = [[], []];
  const handle = (caller: Caller, event: SessionEvent) => {
    callers.push(caller);
    events.push(event);
    return reply;
  };
  return { answer: host.answer?.(payload, handle, meta), callers, events };
}
