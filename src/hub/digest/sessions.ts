import { redact } from "../../format/secrets.ts";
import { taskIn } from "../../format/words.ts";
import { type Insight, insightView, messageView } from "../../insights/views.ts";
import { remoteSessions } from "../../sessions/remote.ts";
import { type Member, type Presence, rosterOf, sessionFolder } from "../../sessions/roster.ts";
import { subagentWorkers } from "../../sessions/workers.ts";
import { namesIn } from "../../store/files.ts";
import type { Project } from "../../store/project.ts";
import { DAY_MS } from "../../text/duration.ts";
import { type Account, accountsSince } from "./accounts.ts";
import { type SessionWork, WorkReader } from "./work.ts";

/** One session's part of a digest. Its work is all that it did, also before the period began. */
export interface SessionDigest extends SessionWork {
  /** `name@machine` for a session on another machine. */
  readonly name: string;
  readonly task: string | null;
  /** Null for a writer that never joined. */
  readonly presence: Presence | null;
  /** Its turn has ended, and its agent waits for the next prompt. */
  readonly isWaiting: boolean;
  readonly lastSeen: string;
  /** Whether its work has landed. Null where it has none, or that is not known. */
  readonly landed: boolean | null;
  /** The last thing that it said in the stream during the period. */
  readonly lastMessage: string | null;
  /** Those of the period that still hold, oldest first. */
  readonly insights: readonly Insight[];
  /** How many there are, also where only the latest are listed. */
  readonly insightCount: number;
}

interface Scope {
  readonly since: number;
  readonly gitMs: number;
  readonly mostInsights?: number | undefined;
}

const UNFINISHED_MS = 7 * DAY_MS;
const UNSEEN: SessionWork = { branch: null, files: [], state: "unknown", landedIn: null };

/**
 * The sessions that are live or were heard from since then, and those of the past week that may have left work behind.
 * The latest first. Git is asked for about `gitMs`.
 */
export function sessionDigests(project: Project, scope: Scope): SessionDigest[] {
  const { since, gitMs, mostInsights = Infinity } = scope;
  const accounts = new Map(
    accountsSince(project, since).map((account) => [account.author ?? ` ${account.name}`, account]),
  );
  const take = (author: string): Account | undefined => {
    const account = accounts.get(author);
    accounts.delete(author);
    return account;
  };
  const members = everyMember(project);
  const reader = new WorkReader(project, members, gitMs);
  const listed = members.flatMap((member) => {
    const account = take(member.author);
    const isInPeriod = account !== undefined || member.presence !== "gone" || member.lastSeen >= since;
    if (!isInPeriod && !(Date.now() - member.lastSeen < UNFINISHED_MS && reader.wasLast(member))) return [];
    return { member, account };
  });
  const stopped = listed.filter(({ member }) => member.presence === "gone" || isWaiting(member));
  const leftIn = new Set(stopped.flatMap(({ member }) => reader.placesOf(member)));
  // Without a period only what was left behind matters, so git's time is not spent on those at work elsewhere.
  const local = listed
    .filter(({ member }) => since < Infinity || reader.placesOf(member).some((place) => leftIn.has(place)))
    .map(({ member, account }) => ({
      ...digestOf(member, reader.of(member), account, mostInsights),
      isWaiting: isWaiting(member),
    }));
  const remote = remoteSessions(project.place).flatMap((session) => {
    const { name, machine, author, branch, paths, presence, lastSeen } = session;
    const account = take(author);
    if (!account && presence === "gone" && lastSeen < since) return [];
    return digestOf(
      { ...session, name: `${name}@${machine}` },
      { ...UNSEEN, branch, files: paths },
      account,
      mostInsights,
    );
  });
  const others = [...accounts.values()].map((account) => {
    const task = account.taskLine && taskIn(messageView(account.taskLine).m);
    const who = {
      name: redact(account.name).text,
      task,
      presence: account.author ? ("gone" as const) : null,
      lastSeen: 0,
    };
    return digestOf(who, UNSEEN, account, mostInsights);
  });
  return [...local, ...remote, ...others].sort((a, b) => b.lastSeen.localeCompare(a.lastSeen));
}

function isWaiting({ presence, state, process, subagent }: Member): boolean {
  return presence !== "gone" && state === "waiting" && process !== undefined && !subagent;
}

/** The latest first, since git may not have time for all. The roster itself lists a session for a day after its end. */
function everyMember(project: Project): Member[] {
  const roster = rosterOf(project);
  const all = namesIn(sessionFolder(project.place, "")).flatMap((key) => roster.member(key) ?? []);
  const isLive = ({ presence }: Member): number => Number(presence !== "gone");
  const members = [...all, ...subagentWorkers(project)].sort(
    (a, b) => isLive(a) - isLive(b) || a.lastSeen - b.lastSeen,
  );
  // A session has a profile for each conversation that was cleared.
  return [...new Map(members.map((member) => [member.author, member])).values()].reverse();
}

interface Who {
  readonly name: string;
  readonly task: string | undefined;
  readonly presence: Presence | null;
  readonly lastSeen: number;
}

function digestOf(
  { name, task, presence, lastSeen }: Who,
  work: SessionWork,
  account: Account | undefined,
  mostInsights: number,
): SessionDigest {
  return {
    name,
    task: task && task !== name ? task : null,
    presence,
    isWaiting: false,
    lastSeen: new Date(Math.max(lastSeen, account?.lastAt ?? 0)).toISOString(),
    ...work,
    landed: ["none", "unknown", "unchecked"].includes(work.state) ? null : work.state === "landed",
    lastMessage: account?.lastSaid ? messageView(account.lastSaid).m : null,
    insights: account?.insights.slice(-mostInsights).map((doc) => insightView(doc)) ?? [],
    insightCount: account?.insights.length ?? 0,
  };
}
