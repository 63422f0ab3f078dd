import { hash } from "../format/hash.ts";
import type { Edit } from "../sessions/activity.ts";
import { activityOf } from "../sessions/activity.ts";
import type { CommandRun, Step } from "../sessions/feature.ts";
import { plainState } from "../sessions/journal.ts";
import type { Session } from "../sessions/session.ts";
import { logManifests } from "./manifests.ts";

type Kind = keyof typeof REMINDERS;

interface Reminders {
  /** Each kind is rationed by itself, so that a general reminder hides no particular one. */
  readonly remindedAt: Readonly<Partial<Record<Kind, number>>>;
  /** Called for, and not yet in any news. */
  readonly due: readonly Kind[];
  /** Hashes, since a command line can hold a secret. */
  readonly failing: readonly string[];
  /** The session's edit count when it last shared or was reminded to, and the time before that with fewer edits. */
  readonly sharedAt: readonly [latest: number, previous: number];
  /** The edit count when it last worked outside the project. */
  readonly turnedAwayAt: number;
}

const STATE = plainState<Reminders>("reminders", {
  remindedAt: {},
  due: [],
  failing: [],
  sharedAt: [0, 0],
  turnedAwayAt: 0,
});

const TEN_MINUTES = 10 * 60_000;
const JUST_EDITED_MS = 30 * 60_000;
const MOST_EDITS = 5;
const MOST_FAILING = 20;

const REMINDERS = {
  fixed: "Khala: a command that failed now passes. If the cause could trip another session, share it.",
  dependency: "Khala: a dependency manifest changed. If other sessions are affected, share what changed and why.",
  unshared: "Khala: you edited files last turn and shared nothing. If a task ended or the user gave feedback, log it.",
};

/** Notes what a batch of tools did, and which reminders to share that calls for. */
export function remindAfterTools(session: Session, step: Step): void {
  if (step.commands.length > 0 && noteCommands(session, step.commands)) callFor(session, "fixed");
  if (logManifests(session, step)) callFor(session, "dependency");
}

export function remindAtPrompt(session: Session): void {
  if (closeRunOfEdits(session)) callFor(session, "unshared");
}

export function dueReminders(session: Session): string[] {
  return stateOf(session).due.map((kind) => REMINDERS[kind]);
}

/** The due reminders have gone out with some news. */
export function noteReminded(session: Session): void {
  const { remindedAt, due } = stateOf(session);
  const now = Object.fromEntries(due.map((kind) => [kind, Date.now()]));
  if (due.length > 0) remember(session, { remindedAt: { ...remindedAt, ...now }, due: [] });
}

export function noteShared(session: Session): void {
  closeRunOfEdits(session);
  const { due } = stateOf(session);
  if (due.includes("unshared")) remember(session, { due: due.filter((kind) => kind !== "unshared") });
}

/** The session has turned to something else, so its next insight is not about the files that it edited before. */
export function forgetJustEdited(session: Session): void {
  const { editCount } = activityOf(session);
  if (stateOf(session).turnedAwayAt !== editCount) remember(session, { turnedAwayAt: editCount });
}

function callFor(session: Session, kind: Kind): void {
  const { remindedAt, due } = stateOf(session);
  if (Date.now() - (remindedAt[kind] ?? 0) > TEN_MINUTES && !due.includes(kind))
    remember(session, { due: [...due, kind] });
}

/** Counts the edits so far as shared. True if any were not. */
function closeRunOfEdits(session: Session): boolean {
  const [latest] = stateOf(session).sharedAt;
  if (editsSince(session, latest).length === 0) return false;
  remember(session, { sharedAt: [activityOf(session).editCount, latest] });
  return true;
}

/** The files of the session's latest run of edits, if that was not long ago. */
export function justEdited(session: Session): readonly string[] {
  const { sharedAt, turnedAwayAt } = stateOf(session);
  const runs = sharedAt.map((count) => editsSince(session, Math.max(count, turnedAwayAt)));
  const run = runs.find((edits) => edits.length > 0)?.slice(-MOST_EDITS) ?? [];
  return run.flatMap(([path, { at }]) => (Date.now() - at < JUST_EDITED_MS ? path : []));
}

/** Oldest first, and only those that a host reported. */
function editsSince(session: Session, count: number): [path: string, edit: Edit][] {
  const edits = [...activityOf(session).edits].filter(([, { number, byCommand }]) => number > count && !byCommand);
  return edits.sort(([, a], [, b]) => a.number - b.number);
}

/** True if a command that failed before has now passed. */
function noteCommands(session: Session, commands: readonly CommandRun[]): boolean {
  const before = stateOf(session).failing;
  const failing = new Set(before);
  let isFixed = false;
  for (const { line, failed } of commands) {
    if (!failed && failing.size === 0) continue;
    const command = hash(line.trim().replace(/\s+/g, " "));
    if (failed) failing.add(command);
    else if (failing.delete(command)) isFixed = true;
  }
  if ([...failing].join() !== before.join()) remember(session, { failing: [...failing].slice(-MOST_FAILING) });
  return isFixed;
}

function stateOf(session: Session): Reminders {
  return session.journal(STATE).read();
}

function remember(session: Session, change: Partial<Reminders>): void {
  session.journal(STATE).add(change);
}
