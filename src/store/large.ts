import type { Entry } from "../format/entries.ts";
import type { Log } from "./log.ts";

/** About 25,000 insights or 60,000 stream lines, which take a few tenths of a second to read. */
const LARGE_BYTES = 12 << 20;

/** Whether reading the file whole is work to put off or to spread out. */
export function isLarge(log: Log<Entry>): boolean {
  return (log.stat()?.size ?? 0) > LARGE_BYTES;
}
