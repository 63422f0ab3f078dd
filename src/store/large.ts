import type { Entry } from "../format/entries.ts";
import type { Log } from "../store/log.ts";

/** About 25,000 insights or 60,000 stream lines, which take a few tenths of a second to read. */
const LARGE_BYTES = 12 << 20;

/** A large file is read whole only when the person pages, filters or searches. */
export function isLarge(log: Log<Entry>): boolean {
  return (log.stat()?.size ?? 0) > LARGE_BYTES;
}
