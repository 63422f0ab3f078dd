import { collisionDetails } from "../collisions/session-facts.ts";
import type { Sibling } from "../delivery/briefing-text.ts";
import { unreadCounts } from "../delivery/unread.ts";
import { redact } from "../format/secrets.ts";
import { branchOf } from "../git/head.ts";
import { remoteSessions } from "../sessions/remote.ts";
import type { Presence, Profile } from "../sessions/roster.ts";
import { rosterOf } from "../sessions/roster.ts";
import type { Session } from "../sessions/session.ts";
import { placeOf, sessionOf } from "../sessions/siblings.ts";
import type { Project } from "../store/project.ts";

export interface SessionStatus {
  /** `name@machine` for a session on another machine. */
  readonly name: string;
  readonly host: string;
  readonly machine: string | null;
  readonly branch: string | null;
  readonly task: string;
  readonly presence: Presence;
  readonly lastSeen: string;
  /** Null for a session that has left or is on another machine. */
  readonly unread: number | null;
}

/** A session here or on another machine. */
export interface Participant extends Omit<SessionStatus, "unread"> {
  /** What its entries hold as `by`. */
  readonly author: string;
  /** Only for a session on this machine. */
  readonly profile?: Profile;
  /** Only for a session on another machine: the paths that it is changing. */
  readonly paths?: readonly string[];
}

/** Live sessions and those lately gone: this machine's in the order they joined, then the others. */
export function participants(project: Project): Participant[] {
  const local = rosterOf(project)
    .members()
    .map((profile) => {
      const { name, host, task, presence, author } = profile;
      const stored = branchOf(placeOf(project, profile));
      const branch = stored && redact(stored).text;
      return {
        name,
        host,
        machine: null,
        branch,
        task,
        presence,
        lastSeen: isoTime(profile.lastSeen),
        author,
        profile,
      };
    });
  const remote = remoteSessions(project.place).map(
    ({ name, machine, host, branch, task, presence, author, paths, lastSeen }) => {
      return {
        name: `${name}@${machine}`,
        host,
        machine,
        branch,
        task,
        presence,
        lastSeen: isoTime(lastSeen),
        author,
        paths,
      };
    },
  );
  // A session that is gone gives way to a later one of its name.
  const isShadowed = ({ name, presence }: Participant, index: number): boolean =>
    presence === "gone" && local.some((other, at) => other.name === name && (other.presence !== "gone" || at > index));
  return [...local.filter((each, index) => !isShadowed(each, index)), ...remote];
}

export function sessionStatuses(project: Project, everyone = participants(project)): SessionStatus[] {
  const local = everyone.flatMap(({ profile }) =>
    profile && profile.state !== "left" ? sessionOf(project, profile) : [],
  );
  const counts = unreadCounts(project, local);
  return everyone.map(({ author: _author, paths: _paths, profile, ...status }) => ({
    ...status,
    unread: (profile && counts.get(profile.key)) ?? null,
  }));
}

export function siblingsOf({ project, profile }: Session): Sibling[] {
  const details = collisionDetails(project);
  return participants(project)
    .filter((other) => other.presence !== "gone" && other.profile?.key !== profile.key)
    .map(({ name, presence, branch, task, author, paths = [] }) => {
      const changing = paths.length > 0 ? [`changing ${paths.slice(0, 5).join(", ")}`] : [];
      return { name, presence, branch, task, details: [...(details.get(author) ?? []), ...changing] };
    });
}

function isoTime(time: number): string {
  return new Date(time).toISOString();
}
