import type { OverlapReport } from "../../collisions/find-overlaps.ts";
import type { Project } from "../../store/project.ts";
import { DAY_MS } from "../../text/duration.ts";
import { currentNeeds, type Need } from "./needs.ts";
import { type SessionDigest, sessionDigests } from "./sessions.ts";

/** What happened while the person was away. */
export interface Digest {
  readonly since: string;
  /** The most urgent first. */
  readonly needs: readonly Need[];
  /** The latest first. */
  readonly sessions: readonly SessionDigest[];
}

export interface DigestOptions {
  /** A day ago unless given. */
  readonly since?: Date | undefined;
  /** Conflicts are taken from this, or else from the latest check. */
  readonly report?: OverlapReport | undefined;
  /** How long git may be asked about sessions' work. The state of the rest is `unchecked`. */
  readonly gitMs?: number;
  /** How many of each session's latest insights are listed. All unless given. */
  readonly mostInsights?: number | undefined;
}

export function digest(project: Project, options: DigestOptions = {}): Digest {
  const { since = new Date(Date.now() - DAY_MS), report, gitMs = 10_000, mostInsights } = options;
  const all = sessionDigests(project, { since: since.getTime(), gitMs, mostInsights });
  const sessions = all.filter(({ presence, lastSeen }) => presence !== "gone" || new Date(lastSeen) >= since);
  return { since: since.toISOString(), needs: currentNeeds(project, { sessions: all, report }), sessions };
}
