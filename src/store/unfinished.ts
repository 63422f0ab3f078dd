import type { Stats } from "node:fs";
import type { Entry, Scan, Unreadable } from "../format/entries.ts";
import type { Position } from "./position.ts";

/** How long the file must rest before an unclosed last record is taken as it stands. */
const QUIET_MS = { looksWhole: 2000, looksCut: 60_000 };

interface Settled<T> extends Pick<Position, "last" | "heldUntil"> {
  readonly entries: readonly T[];
  readonly unreadable: readonly Unreadable[];
}

/** Decides what becomes of an unfinished last record: held back, taken as it stands, or reported. */
export function settle<T extends Entry>(
  scan: Scan<T>,
  stat: Pick<Stats, "mtimeMs"> | undefined,
  eager: boolean,
): Settled<T> {
  const { entries, unreadable, unfinished, resume } = scan;
  if (!unfinished || !stat) {
    const last = entries.at(-1);
    return { entries, unreadable, last: last && last.start >= resume ? last.key : undefined };
  }
  const { entry, looksWhole, line } = unfinished;
  const quiet = looksWhole || !entry ? QUIET_MS.looksWhole : QUIET_MS.looksCut;
  if (Math.abs(Date.now() - stat.mtimeMs) < quiet && !(eager && looksWhole && entry)) {
    return { entries, unreadable, heldUntil: Math.ceil(stat.mtimeMs + quiet) };
  }
  if (entry) return { entries: [...entries, entry], unreadable, last: entry.key };
  return { entries, unreadable: [...unreadable, { line, reason: "the record breaks off" }] };
}
