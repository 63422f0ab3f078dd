import { join } from "node:path";
import { quietly } from "../../errors.ts";
import { authorOf } from "../../format/author.ts";
import type { StreamEntry } from "../../format/entries.ts";
import { hash } from "../../format/hash.ts";
import { LIMITS } from "../../format/limits.ts";
import { remoteSessions } from "../../sessions/remote.ts";
import { clockOffsets } from "../../sessions/remote-clocks.ts";
import type { Profile } from "../../sessions/roster.ts";
import { rosterOf } from "../../sessions/roster.ts";
import { readJson, readRange, replaceFile, stampOf } from "../../store/files.ts";
import type { Author } from "../../store/messages.ts";
import type { Project } from "../../store/project.ts";
import { type Claim, claimLineKey, standingClaims } from "./records.ts";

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

export const DAY_MINUTES = 24 * 60;
/** About 30,000 lines. Only this much of the stream is searched, since that happens before each edit. */
const SEARCHED_BYTES = 4 << 20;

/** Having searched more than this and found no claim in force, a process notes that for the next. */
const NOTED_BYTES = 256 * 1024;
const ENDING_BYTES = 64;

/** How far the stream has been searched, and a hash of the bytes just before that. */
interface Searched {
  readonly inode: number;
  readonly size: number;
  readonly ending: string;
}

const known = new WeakMap<Project, Searched & { stamp: string; records: StreamEntry[] }>();

/** The claims in force, in the order in which they win. */
export function liveClaims(project: Project): Claim[] {
  const standing = standingClaims(claimRecords(project), Date.now(), clockOffsets(project.place));
  if (standing.length === 0) return [];
  const local = rosterOf(project).live();
  return standing.filter(({ record: { meta } }) => {
    // A writer that has not joined has no presence to lose.
    if (meta.by === undefined) return true;
    const here = local.find(({ author }) => author === meta.by);
    if (here) return meta.run === undefined || meta.run === runOf(here);
    return remoteSessions(project.place).some(({ author, presence }) => author === meta.by && presence !== "gone");
  });
}

export function isHeldBy({ record: { session, meta } }: Claim, { name, by }: Author): boolean {
  return meta.by === undefined ? meta.machine === undefined && session === name : meta.by === by;
}

export function claimView({ id, pattern, reason, until, record }: Claim): ClaimView {
  return { id, session: authorOf(record), pattern, reason, until };
}

/** Tells one life of a session from the next, so that a claim does not come back when a killed session resumes. */
export function runOf({ process }: Profile): string | undefined {
  return process && hash(`${process.pid} ${process.started}`);
}

/** Recent claims and whatever may end them, redacted. Parses no other line. */
function claimRecords(project: Project): StreamEntry[] {
  const { stream } = project;
  const stat = stream.stat();
  const last = known.get(project);
  if (!stat) return [];
  if (last?.stamp === stampOf(stat)) return last.records;
  const note = join(project.place.state, "unclaimed");
  const searched = last ?? readJson<Searched>(note);
  const isLonger =
    searched?.inode === stat.ino && (searched.size < stat.size || (!last && searched.size === stat.size));
  const hasGrown = isLonger && searched.ending === endingAt(stream.path, searched.size);
  const earlier =
    hasGrown && last && standingClaims(last.records, Date.now(), clockOffsets(project.place)).length > 0
      ? last.records
      : [];
  // The margin takes in a record that the last size cut in two.
  const from = Math.max(0, stat.size - SEARCHED_BYTES, hasGrown ? searched.size - LIMITS.recordBytes : 0);
  // Nothing before the first claim can end one.
  const first = earlier.length > 0 ? 0 : readRange(stream.path, from, stat.size).indexOf('"until"');
  const days = [0, ...clockOffsets(project.place).values()].flatMap((offset) =>
    [-1, 0, 1].map((day) => new Date(Date.now() + offset + day * DAY_MINUTES * 60_000).toISOString().slice(0, 10)),
  );
  const pattern = new RegExp(`"until": ?"(?:${days.join("|")})|"kind": ?"(?:release|leave)"`, "g");
  const found = first < 0 ? [] : stream.matching(pattern, stat.size - from - first + LIMITS.recordBytes);
  const keys = new Set(earlier.map(claimLineKey));
  const added = found.filter((record) => !keys.has(claimLineKey(record)));
  const records = [...earlier, ...added.map((each) => stream.format.redact(each))];
  const now: Searched = { inode: stat.ino, size: stat.size, ending: endingAt(stream.path, stat.size) };
  known.set(project, { ...now, stamp: stampOf(stat), records });
  if (stat.size - from > NOTED_BYTES && standingClaims(records, Date.now(), clockOffsets(project.place)).length === 0) {
    // Only a cache, and a sandbox may forbid writing it.
    quietly(() => replaceFile(note, JSON.stringify(now)));
  }
  return records;
}

function endingAt(path: string, size: number): string {
  return hash(readRange(path, Math.max(0, size - ENDING_BYTES), size).toString("latin1"));
}
