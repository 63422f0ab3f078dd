import { redact } from "../format/secrets.ts";
import { branchOf } from "../git/head.ts";
import type { Project } from "../store/project.ts";
import { remoteSessions } from "./remote.ts";
import type { Presence, Profile } from "./roster.ts";
import { rosterOf } from "./roster.ts";
import type { Session } from "./session.ts";
import { placeOf } from "./siblings.ts";
import { subagentWorkers } from "./workers.ts";

/** A session here or on another machine, or a subagent with a worktree of its own. */
export interface Participant {
  /** `name@machine` for a session on another machine. */
  readonly name: string;
  readonly host: string;
  readonly machine: string | null;
  readonly branch: string | null;
  readonly task: string;
  readonly presence: Presence;
  readonly lastSeen: string;
  /** What its entries hold as `by`. */
  readonly author: string;
  /** Only for a session on this machine, and not for a subagent. */
  readonly profile?: Profile;
  /** Only for a session on another machine: the paths that it is changing. */
  readonly paths?: readonly string[];
}

/** Live sessions and those lately gone: this machine's in the order they joined, then the others. */
export function participants(project: Project): Participant[] {
  const local = [...rosterOf(project).members(), ...subagentWorkers(project)].map((profile) => {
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
      profile: profile.subagent ? undefined : profile,
    };
  });
  const remote = remoteSessions(project.place).map(
    ({ name, machine, host, branch, task, presence, author, paths, lastSeen }) => {
      return {
        name: `${name}@${machine}`,
        host,
        machine,
        branch,
        // An earlier release announces the name in place of a task that was not stated.
        task: task === name ? "" : task,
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

/** The other live sessions, here or on another machine. */
export function liveSiblings({ project, key }: Session): Participant[] {
  return participants(project).filter(({ presence, profile }) => presence !== "gone" && profile?.key !== key);
}

function isoTime(time: number): string {
  return new Date(time).toISOString();
}
