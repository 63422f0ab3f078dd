import type { Caller } from "../hub/events.ts";

/** A model's tool call does not say which session made it, so a hook adds this argument on the way. */
const STAMP = "khala_caller";

export function stamp(input: object, caller: Caller): Record<string, unknown> {
  const conversation = caller.conversation && { ...caller.conversation, transcript: undefined };
  return { ...input, [STAMP]: { ...caller, conversation } };
}

export function stampedCaller(input: Record<string, unknown>): Caller | undefined {
  const caller = input[STAMP] as Partial<Caller> | undefined;
  const whole = typeof caller?.host === "string" && typeof caller.id === "string" && typeof caller.cwd === "string";
  return whole ? (caller as Caller) : undefined;
}
