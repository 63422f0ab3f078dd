import * as z from "zod/mini";
import { withMeta } from "../format/compose.ts";
import type { Entry, Format } from "../format/entries.ts";
import { isKey } from "../format/identity.ts";
import { insightFormat } from "../format/insights.ts";
import { LIMITS } from "../format/limits.ts";
import { streamFormat } from "../format/stream.ts";
import type { Keyring } from "./keyring.ts";
import type { Stored } from "./server-stream.ts";

export const FILES = ["insights", "stream"] as const;
export type FileName = (typeof FILES)[number];

export const MachineName = z.string().check(z.regex(/^[\p{L}\p{N}][\p{L}\p{M}\p{N}_.-]{0,63}$/u));

/** A reading of a machine's clock, from which the others learn how far it is from theirs. */
export const Time = z.number().check(z.minimum(0), z.maximum(1e14));

/** Who uploaded a message, and when. That need not be who wrote the entry. */
const Sent = z.object({ machine: MachineName, at: Time });

/** What a slot holds once it is opened. */
const Envelope = z.discriminatedUnion("kind", [
  z.object({ kind: z.enum(FILES), record: z.string(), sent: z.optional(Sent) }),
  z.object({ kind: z.literal("tombstone"), key: z.string().check(z.refine(isKey)) }),
  z.object({ kind: z.literal("retired") }),
]);
export type Envelope = z.infer<typeof Envelope>;

/** No entry has this key. Its slot says that the project has moved to a new key. */
export const RETIRED = "retired";

export const RETIRED_NOTICE =
  "The project's key was changed, so nothing is sent or received with the old one. " +
  "Ask a teammate for the new invite, and run `khala sync join` with it.";

/** Room for a record whose every byte JSON has to escape. */
const MAX_SEALED_BYTES = 7 * LIMITS.recordBytes;

/** `key` is the one that the slot is made from. */
export type Received =
  | {
      readonly kind: FileName;
      readonly key: string;
      readonly entry: Entry;
      readonly sent: z.infer<typeof Sent> | undefined;
    }
  | { readonly kind: "tombstone" | "retired"; readonly key: string };

/** Undefined for a message that is to be dropped. */
export function openEnvelope(keyring: Keyring, { slot, data }: Stored): Received | undefined {
  const envelope = data.length > MAX_SEALED_BYTES ? undefined : Envelope.safeParse(keyring.open(slot, data)).data;
  const received = envelope && unpack(envelope);
  if (!received || keyring.slot(received.key) === slot) return received;
  // A text that differs only in its signs from the one in the slot of its words has a slot of its own.
  return "entry" in received && keyring.slot(received.entry.key) === slot
    ? { ...received, key: received.entry.key }
    : undefined;
}

function unpack(envelope: Envelope): Received | undefined {
  if (envelope.kind === "retired") return { kind: "retired", key: RETIRED };
  if (envelope.kind === "tombstone") return envelope;
  const entry = fromRecord(envelope.kind === "insights" ? insightFormat : streamFormat, envelope.record);
  return entry && { kind: envelope.kind, key: entry.wordsKey, entry, sent: envelope.sent };
}

/** An entry as other machines store it: redacted, and marked with where it was written. Undefined if they would not. */
export function toRecord(format: Format<Entry>, entry: Entry, ownMachine: string): string | undefined {
  const machine = MachineName.safeParse(entry.meta.machine).data ?? ownMachine;
  const record = format.serialize(withMeta(format, entry, { machine }));
  return fromRecord(format, record)?.key === entry.key ? record : undefined;
}

/** The entry to append, if the text is exactly one that names its machine and keeps to the size limit. */
export function fromRecord(format: Format<Entry>, record: string): Entry | undefined {
  const fits = (text: string): boolean => Buffer.byteLength(text) <= LIMITS.recordBytes;
  const [first, second] = fits(record) ? format.parse(Buffer.from(record)).entries : [];
  if (!first || second || !MachineName.safeParse(first.meta.machine).success) return undefined;
  const entry = format.redact(first);
  return fits(format.serialize(entry)) ? entry : undefined;
}
