import { JetStreamApiCodes, JetStreamApiError } from "@nats-io/jetstream";

/** The server's error codes that Khala acts on. */
export const REFUSALS = {
  noStream: JetStreamApiCodes.StreamNotFound,
  streamExists: 10058,
  slotTaken: JetStreamApiCodes.StreamWrongLastSequence,
  /** A cluster of 2.11 or later is still replicating another write to the slot. */
  slotBeingWritten: JetStreamApiCodes.StreamWrongLastSequenceUnknown,
  maxBytesRequired: 10113,
  /** Its text gives the cause, such as "maximum bytes exceeded". */
  notStored: 10077,
} as const;

/** The account, the cluster's nodes, the server or the account's limit for one stream has no more storage. */
export const NO_STORAGE = [10002, 10005, 10023, 10047, 10122];

export function isRefusal(error: unknown, ...codes: number[]): error is JetStreamApiError {
  return error instanceof JetStreamApiError && codes.includes(error.code);
}

/** Undefined if the server refuses the request with one of the codes. */
export async function unlessRefused<T>(request: Promise<T>, ...codes: number[]): Promise<T | undefined> {
  try {
    return await request;
  } catch (error) {
    if (isRefusal(error, ...codes)) return undefined;
    throw error;
  }
}

export function isOutOfRoom(error: unknown): boolean {
  return isRefusal(error, ...NO_STORAGE) || (isRefusal(error, REFUSALS.notStored) && /maximum/.test(error.message));
}
