import { authorOf } from "../../format/author.ts";
import type { StreamEntry } from "../../format/entries.ts";
import { covers } from "./patterns.ts";

/** How long a claim lasts. */
export const DEFAULT_MINUTES = 60;
export const MOST_MINUTES = 24 * 60;

export interface Claim {
  /** The id of the stream record. */
  readonly id: string;
  /** The writer behind the name, which can pass to another session. */
  readonly holder: string;
  /** The holder's name now, with `@machine` for one on another machine. */
  readonly name: string;
  /** A file, folder or glob, from the top of the checkout. */
  readonly pattern: string;
  readonly reason: string;
  /** ISO 8601. */
  readonly until: string;
  /** The record that made or last renewed it. */
  readonly record: StreamEntry;
}

function nameOf({ meta, session }: StreamEntry): string {
  return `${session}@${meta.machine ?? ""}`;
}

export function patternsOf({ meta }: StreamEntry): string[] {
  return Array.isArray(meta.paths) ? meta.paths.filter((path) => typeof path === "string" && path !== "") : [];
}

/** A writer by hand may give one id, and even one message, to a claim, its renewal and its release. */
export function claimLineKey({ key, meta }: StreamEntry): string {
  return JSON.stringify([key, meta.kind, meta.paths, meta.until]);
}

/** The claims that no record has ended and whose time is not up, in the order in which they win. */
export function unendedClaims(
  records: Iterable<StreamEntry>,
  now: number,
  clockOffsets?: ReadonlyMap<unknown, number>,
): Claim[] {
  const claims = new Map<string, Claim>();
  const seen = new Set<string>();
  for (const record of records) {
    // A line that was restored or merged in twice must not bring its claim back.
    if (seen.has(claimLineKey(record))) continue;
    seen.add(claimLineKey(record));
    const { kind, until, reason } = record.meta;
    const holder = typeof record.meta.by === "string" ? record.meta.by : nameOf(record);
    const patterns = patternsOf(record);
    if (kind === "claim" && typeof until === "string") {
      for (const pattern of patterns) {
        const key = `${holder}\0${pattern}`;
        // A renewal keeps its place in the order; a claim made after the old one lapsed does not.
        if (!(Date.parse(claims.get(key)?.until ?? "") >= Date.parse(record.at ?? ""))) claims.delete(key);
        const why = typeof reason === "string" ? reason : "";
        const id = claims.get(key)?.id ?? record.id;
        claims.set(key, { id, holder, name: authorOf(record), pattern, reason: why, until, record });
      }
    } else if (kind === "release" || kind === "leave") {
      for (const [key, claim] of claims) {
        const isOwn = claim.holder === holder || claim.holder === nameOf(record);
        if (isOwn && (patterns.length === 0 || patterns.includes(claim.pattern))) claims.delete(key);
      }
    }
  }
  return [...claims.values()].flatMap((claim) => {
    // Another machine wrote `until` by its own clock.
    const offset = clockOffsets?.get(claim.record.meta.machine) ?? 0;
    const end = Date.parse(claim.until) - offset;
    if (!(end > now)) return [];
    return offset === 0 ? claim : { ...claim, until: new Date(end).toISOString() };
  });
}

/** The claim that decides a path, or a pattern that lies wholly within it: the first in the log. */
export function claimOn(claims: readonly Claim[], path: string): Claim | undefined {
  return claims.find(({ pattern }) => covers(pattern, path));
}
