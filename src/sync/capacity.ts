import { DiscardPolicy, type StreamAPI, type StreamConfig } from "@nats-io/jetstream";
import { isRefusal, NO_STORAGE, REFUSALS } from "./refusals.ts";

// Hosted accounts require a size limit on each stream, and count the whole limit as used. So the limit starts small,
// which leaves room for other projects and for a rekey, and is raised as the stream fills.

const FIRST_BYTES = 16 << 20;
const SMALLEST_BYTES = 64 << 10;
/** Kept free of entries, so that a full stream still takes purges and the notice of a rekey. */
const RESERVED_BYTES = 16 << 10;
/** More than the server adds to a message: its subject, its headers and a checksum. */
const OVERHEAD_BYTES = 256;
/** Marks a limit as Khala's own. One that an operator set is left alone. */
const GROWS = "Khala raises max_bytes as this stream fills. Remove this description to fix the limit.";

type NewStream = Partial<StreamConfig> & { name: string };

/** Without a limit where the account allows that. */
export async function createStream(streams: StreamAPI, given: NewStream): Promise<void> {
  // By default a full stream drops its oldest messages, which the machines would upload again without end.
  const config = { ...given, discard: DiscardPolicy.New };
  try {
    await streams.add(config);
  } catch (error) {
    if (!isRefusal(error, REFUSALS.maxBytesRequired)) throw error;
    await largestAccepted(FIRST_BYTES, (bytes) => streams.add({ ...config, description: GROWS, max_bytes: bytes }));
  }
}

/** How many of the messages fit, counted from the first, once the limit has been raised as far as is needed and allowed. */
export async function makeRoom(streams: StreamAPI, name: string, messages: readonly Uint8Array[]): Promise<number> {
  const { config, state } = await streams.info(name);
  if (config.max_bytes <= 0) return messages.length;
  if (config.discard !== DiscardPolicy.New) await streams.update(name, { discard: DiscardPolicy.New });
  // Older servers accept a last message that overshoots the limit, and drop the oldest for it. So Khala stops short.
  let room = config.max_bytes - state.bytes - RESERVED_BYTES;
  const sizes = messages.map(({ length }) => length + OVERHEAD_BYTES);
  if (config.description === GROWS && sizes.reduce((sum, size) => sum + size, 0) > room) {
    const raise = (bytes: number): Promise<unknown> => streams.update(name, { max_bytes: config.max_bytes + bytes });
    room += await largestAccepted(config.max_bytes, raise).catch((error) => {
      if (isRefusal(error, ...NO_STORAGE)) return 0;
      throw error;
    });
  }
  for (const [index, size] of sizes.entries()) {
    room -= size;
    if (room < 0) return index;
  }
  return messages.length;
}

/** Gives an emptied stream's share back to the account. */
export async function releaseRoom(streams: StreamAPI, name: string): Promise<void> {
  const { config } = await streams.info(name);
  if (config.description === GROWS) await streams.update(name, { max_bytes: SMALLEST_BYTES });
}

/** Halves the size until the server accepts it. Not every version tells how much of an account is still free. */
async function largestAccepted(bytes: number, request: (bytes: number) => Promise<unknown>): Promise<number> {
  try {
    await request(bytes);
    return bytes;
  } catch (error) {
    if (bytes <= SMALLEST_BYTES || !isRefusal(error, ...NO_STORAGE)) throw error;
    return largestAccepted(Math.max(SMALLEST_BYTES, Math.floor(bytes / 2)), request);
  }
}
