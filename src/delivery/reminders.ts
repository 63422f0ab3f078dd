import { basename, join, posix } from "node:path";
import { hash } from "../format/hash.ts";
import { LIMITS, shorten } from "../format/limits.ts";
import type { Edit } from "../sessions/activity.ts";
import { activityOf } from "../sessions/activity.ts";
import type { CommandRun, Step } from "../sessions/feature.ts";
import { plainState } from "../sessions/journal.ts";
import type { Session } from "../sessions/session.ts";
import { statOf } from "../store/files.ts";
import { writeMessage } from "../store/messages.ts";

interface Reminders {
  readonly remindedAt: number;
  /** Hashes, since a command line can hold a secret. */
  readonly failing: readonly string[];
  /** The session's edit count when it last shared or was reminded to, and the time before that with fewer edits. */
  readonly sharedAt: readonly [latest: number, previous: number];
  /** When each manifest's change was last logged. */
  readonly manifests: Readonly<Record<string, number>>;
}

const STATE = plainState<Reminders>("reminders", { remindedAt: 0, failing: [], sharedAt: [0, 0], manifests: {} });

const TEN_MINUTES = 10 * 60_000;
const JUST_EDITED_MS = 30 * 60_000;
const MOST_EDITS = 5;
const MOST_FAILING = 20;
const MOST_WORDS = 12;

const MANIFESTS =
  `package.json deno.json Cargo.toml go.mod pyproject.toml requirements.txt Pipfile Gemfile composer.json
  pom.xml build.gradle build.gradle.kts mix.exs pubspec.yaml Package.swift`.split(/\s+/);
const CHANGES_DEPENDENCIES =
  /\b(?:npm|pnpm|yarn|bun|deno|cargo|go|uv|poetry|pipenv|pdm|bundle|composer|pub)\b[^\n;&|]{0,80}?\s(?:i|install|add|rm|remove|uninstall|up|update|upgrade|get|require|tidy|pkg)\b/;

const REMINDERS = {
  fixed: "Khala: a command that failed now passes. If the cause could trip another session, share it.",
  dependency: "Khala: a dependency manifest changed. If other sessions are affected, share what changed and why.",
  unshared: "Khala: you edited files last turn and shared nothing. If a task ended or the user gave feedback, log it.",
};

/** Notes what a batch of tools did, and returns a reminder to share if one is called for. */
export function remindAfterTools(session: Session, step: Step): string | undefined {
  const isFixed = step.commands.length > 0 && noteCommands(session, step.commands);
  const hasNewManifest = logManifests(session, step);
  if (isFixed) return REMINDERS.fixed;
  return hasNewManifest ? REMINDERS.dependency : undefined;
}

export function remindAtPrompt(session: Session): string | undefined {
  return noteShared(session) ? REMINDERS.unshared : undefined;
}

/** Counts the edits so far as shared. True if any were not. */
export function noteShared(session: Session): boolean {
  const [latest] = stateOf(session).sharedAt;
  if (editsSince(session, latest).length === 0) return false;
  remember(session, { sharedAt: [activityOf(session).editCount, latest] });
  return true;
}

/** The files of the session's latest run of edits, if that was not long ago. */
export function justEdited(session: Session): readonly string[] {
  const runs = stateOf(session).sharedAt.map((count) => editsSince(session, count));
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

/** Logs manifests that the session edited, or that a package manager changed for it. True if there were any. */
function logManifests(session: Session, { edited, commands, from }: Step): boolean {
  const { manifests } = stateOf(session);
  const isChanged = (path: string): boolean => (statOf(join(session.place.checkout, path))?.mtimeMs ?? 0) > from;
  const lines = commands.map(({ line }) => line).filter((line) => CHANGES_DEPENDENCIES.test(line));
  // Any word may name the package's folder, as after `cd` or `--prefix`.
  const words = lines.flatMap((line) => [".", ...line.split(/[\s;&|()="']+/, MOST_WORDS)]);
  const folders = new Set(words.filter((word) => /^[\w.@][\w./@-]{0,200}$/.test(word) && !word.includes("..")));
  const byCommand = [...folders]
    .flatMap((folder) => MANIFESTS.map((name) => posix.join(folder, name)))
    .filter(isChanged);
  const changed = [...new Set([...edited.filter((path) => MANIFESTS.includes(basename(path))), ...byCommand])];
  const paths = changed.filter((path) => Date.now() - (manifests[path] ?? 0) > TEN_MINUTES);
  if (paths.length === 0) return false;

  remember(session, { manifests: { ...manifests, ...Object.fromEntries(paths.map((path) => [path, Date.now()])) } });
  const message = shorten(`Changed dependency manifest: ${paths.join(", ")}`, LIMITS.message);
  writeMessage(session.project, session.author, message, { kind: "dependency" });
  return true;
}

/** The reminder, unless there was one lately. */
export function ration(session: Session, reminder: string | undefined): string | undefined {
  if (!reminder || Date.now() - stateOf(session).remindedAt < TEN_MINUTES) return undefined;
  remember(session, { remindedAt: Date.now() });
  return reminder;
}

function stateOf(session: Session): Reminders {
  return session.journal(STATE).read();
}

function remember(session: Session, change: Partial<Reminders>): void {
  session.journal(STATE).add(change);
}
