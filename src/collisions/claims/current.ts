import type { StreamEntry } from "../../format/entries.ts";
import { hash } from "../../format/hash.ts";
import { LIMITS } from "../../format/limits.ts";
import { remoteSessions } from "../../sessions/remote.ts";
import { clockOffsets } from "../../sessions/remote-clocks.ts";
import type { Profile } from "../../sessions/roster.ts";
import { rosterOf } from "../../sessions/roster.ts";
import { findInFile, readRange, stampOf } from "../../store/files.ts";
import type { Author } from "../../store/messages.ts";
import type { Project } from "../../store/project.ts";
import { DAY_MS } from "../../text/duration.ts";
import { type Claim, claimLineKey, unendedClaims } from "./records.ts";

/** A claim as programs see it. */
export interface ClaimView {
  readonly id: string;
  /** `name@machine` for a session on another machine. */
  readonly session: string;
  /** A file, folder or glob, from the top of the checkout. */
  readonly pattern: string;
  readonly reason: string;
  /** ISO 8601. */
  readonly until: string;
}

/** About 30,000 lines. Only this much of the stream is searched, since that happens before each edit. */
const SEARCHED_BYTES = 4 << 20;

const ENDING_BYTES = 64;

/** How far the stream has been searched, and a hash of the bytes just before that. */
interface Searched {
  readonly inode: number;
  readonly size: number;
  readonly ending: string;
}

class KnownRecords {
  last: (Searched & { stamp: string; records: StreamEntry[] }) | undefined;
}

/** The claims in force, in the order in which they win. */
export function liveClaims(project: Project): Claim[] {
  const unended = unendedClaims(claimRecords(project), Date.now(), clockOffsets(project.place));
  if (unended.length === 0) return [];
  const local = rosterOf(project).live();
  return unended.flatMap((claim) => {
    const { by, run } = claim.record.meta;
    // A writer that has not joined has no presence to lose.
    if (by === undefined) return claim;
    const here = local.find(({ author }) => author === by);
    if (here) return run === undefined || run === lifeOf(here) ? { ...claim, name: here.name } : [];
    const there = remoteSessions(project.place).find(({ author, presence }) => author === by && presence !== "gone");
    return there ? { ...claim, name: `${there.name}@${there.machine}` } : [];
  });
}

export function isHeldBy({ record: { session, meta } }: Claim, { name, by }: Author): boolean {
  return meta.by === undefined ? meta.machine === undefined && session === name : meta.by === by;
}

export function claimView({ id, name, pattern, reason, until }: Claim): ClaimView {
  return { id, session: name, pattern, reason, until };
}

/** Tells one life of a session from the next, so that a claim does not come back when a killed session resumes. */
export function lifeOf({ process, client, firstProcess = client ?? process }: Profile): string | undefined {
  return firstProcess && hash(`${firstProcess.pid} ${firstProcess.started}`);
}

/** Recent claims, whatever may end them, and edits inside them, redacted. Parses no other line. */
export function claimRecords(project: Project): StreamEntry[] {
  const { stream } = project;
  const stat = stream.stat();
  const known = project.state(KnownRecords);
  const { last } = known;
  if (!stat) return [];
  if (last?.stamp === stampOf(stat)) return last.records;
  const hasGrown =
    last?.inode === stat.ino && last.size < stat.size && last.ending === endingAt(stream.path, last.size);
  const earlier =
    hasGrown && unendedClaims(last.records, Date.now(), clockOffsets(project.place)).length > 0 ? last.records : [];
  // The margin takes in a record that the last size cut in two.
  const from = Math.max(0, stat.size - SEARCHED_BYTES, hasGrown ? last.size - LIMITS.recordBytes : 0);
  // Nothing before the first claim can end one. A search that starts with a quote is slow in JSON.
  const first = earlier.length > 0 ? from : findInFile(stream.path, 'until"', from, stat.size);
  const days = [0, ...clockOffsets(project.place).values()].flatMap((offset) =>
    [-1, 0, 1].map((day) => new Date(Date.now() + offset + day * DAY_MS).toISOString().slice(0, 10)),
  );
  const pattern = new RegExp(`"until": ?"(?:${days.join("|")})|"kind": ?"(?:release|leave|claim-edit)"`, "g");
  const found = first < 0 ? [] : stream.matching(pattern, stat.size - first + LIMITS.recordBytes);
  const keys = new Set(earlier.map(claimLineKey));
  const added = found.filter((record) => !keys.has(claimLineKey(record)));
  const records = [...earlier, ...added.map((each) => stream.format.redact(each))];
  const now: Searched = { inode: stat.ino, size: stat.size, ending: endingAt(stream.path, stat.size) };
  known.last = { ...now, stamp: stampOf(stat), records };
  return records;
}

function endingAt(path: string, size: number): string {
  return hash(readRange(path, Math.max(0, size - ENDING_BYTES), size).toString("latin1"));
}
