import { join } from "node:path";
import { readingOf } from "../delivery/reader.ts";
import { weighEvidence } from "../delivery/receipts.ts";
import { toName } from "../format/session-name.ts";
import { isAutoJoinOn } from "../sessions/auto-join.ts";
import { postNote } from "../sessions/inbox.ts";
import { carryOn, end, type Newcomer, pickName, succeed } from "../sessions/membership.ts";
import type { Origin } from "../sessions/origin.ts";
import { type Member, type Profile, rosterOf } from "../sessions/roster.ts";
import { type Session, sessionKey } from "../sessions/session.ts";
import { sessionOf } from "../sessions/siblings.ts";
import { Lock } from "../store/lock.ts";
import type { Project } from "../store/project.ts";
import type { Caller } from "./events.ts";
import { joinSession } from "./joining.ts";

// The ways in which a conversation becomes a session without anyone typing the command.

/** A conversation without a transcript never gets an answer. */
const MOST_INQUIRIES = 5;

/** What hosts have said of their conversations, since finding that out means reading their files. */
export class Origins {
  readonly #known = new Map<string, { teammate?: Origin; inquiries: number }>();

  /** Gives an origin only once, but for a teammate's: its lead may yet join. */
  of({ id, origin: inquire }: Caller): Origin | undefined {
    const known = this.#known.get(id) ?? { inquiries: 0 };
    this.#known.set(id, known);
    if (known.teammate || known.inquiries++ >= MOST_INQUIRIES) return known.teammate;
    const origin = inquire?.();
    if (origin) known.inquiries = MOST_INQUIRIES;
    if (origin?.teammate !== undefined) known.teammate = origin;
    return origin;
  }
}

/** One that has left stays out. */
export function autoJoin(project: Project, newcomer: Newcomer, title: string | undefined): Session | undefined {
  if (!isAutoJoinOn(newcomer.place) || rosterOf(project).profile(newcomer.key)) return undefined;
  const session = joinSession(project, newcomer, pickName(newcomer.place, title));
  if (!toName(title ?? "")) session.update({ isNameProvisional: true });
  return session;
}

/** After `/clear`, the session that has just let go in the same process goes on. */
export function inherit(project: Project, newcomer: Newcomer): Session | undefined {
  const [old] = lettingGo(project, newcomer);
  const profile = old && rosterOf(project).profile(old.key);
  return profile && succeed(project, profile, newcomer);
}

/** The process has turned to a conversation that does not carry on the one before. */
export function endReplaced(project: Project, newcomer: Newcomer): void {
  for (const { key } of lettingGo(project, newcomer)) {
    const profile = rosterOf(project).profile(key);
    if (profile) end(sessionOf(project, profile));
  }
}

/** Takes in a fork or a teammate of a session. A fork takes the session over, unless its parent lives on beside it. */
export function adopt(project: Project, newcomer: Newcomer, origin: Origin): Session | undefined {
  const roster = rosterOf(project);
  const parent = roster.profile(newcomer.key) ? undefined : parentOf(project, newcomer, origin);
  if (!parent || parent.state === "left" || parent.joinedAt > (origin.movedAt ?? Infinity)) return undefined;
  // Several of a host's processes may find this out at once.
  const lock = Lock.take(join(roster.folderOf(parent.key), `adopt-${newcomer.key}`));
  if (!lock) return undefined;
  try {
    if (roster.profile(newcomer.key)) return undefined;
    const isOver = origin.movedAt || parent.state === "clearing" || roster.member(parent.key)?.presence === "gone";
    if (origin.teammate !== undefined || !isOver) return joinBeside(project, newcomer, parent, origin.teammate);
    const session = carryOn(project, parent, newcomer, origin.movedAt);
    // The parent may have had news since the point at which it was forked.
    const { receipts } = origin;
    if (receipts?.length) weighEvidence(session, { transcript: { holds: (receipt) => receipts.includes(receipt) } });
    return session;
  } finally {
    lock.release();
  }
}

function joinBeside(project: Project, newcomer: Newcomer, parent: Profile, teammate: string | undefined): Session {
  const session = joinSession(project, newcomer, toName(`${parent.name} ${teammate ?? ""}`) ?? parent.name);
  const role = teammate === undefined ? "a fork" : "a teammate";
  const words = `This conversation is ${role} of "${parent.name}", and has joined as "${session.name}".`;
  postNote(session, { key: "origin", advice: words, notice: `Khala: ${words}` });
  return session;
}

/** The session whose latest delivery the conversation holds, or else the one that the host names. */
function parentOf(project: Project, { host, key }: Newcomer, { ids, receipts = [] }: Origin): Profile | undefined {
  const roster = rosterOf(project);
  const named = ids.flatMap((id) => roster.profile(sessionKey(host, id)) ?? []).find((each) => each.key !== key);
  const latest = receipts.at(-1);
  if (latest === undefined) return named;
  const holds = (profile: Profile): boolean => readingOf(sessionOf(project, profile)).sent.has(latest);
  // Each id that a session has had holds the same receipts, and the latest of them stands for it.
  for (const profile of roster.newestFirst()) if (profile.host === host && holds(profile)) return profile;
  return named;
}

function lettingGo(project: Project, newcomer: Newcomer): Member[] {
  const pidOf = ({ client, process }: Newcomer | Member): number | undefined => (client ?? process)?.pid;
  return rosterOf(project)
    .live()
    .filter(
      (member) => member.state === "clearing" && pidOf(member) === pidOf(newcomer) && member.key !== newcomer.key,
    );
}
