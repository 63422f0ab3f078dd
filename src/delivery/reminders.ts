import { basename, join, posix } from "node:path";
import { previousStepAt } from "../collisions/feature.ts";
import { hash } from "../format/hash.ts";
import { LIMITS, shorten } from "../format/limits.ts";
import type { ToolUse } from "../hub/events.ts";
import type { Session } from "../sessions/session.ts";
import { statOf } from "../store/files.ts";
import { writeMessage } from "../store/messages.ts";

/** This file's part of the journal's memo. */
interface Memo {
  remindedAt?: number;
  /** Hashes, since a command line can hold a secret. */
  failing?: string[];
  hasUnsharedEdits?: boolean;
  latestEdits?: { paths: string[]; at: number };
  /** When each manifest's change was last logged. */
  manifests?: Record<string, number>;
}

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

/** Notes what a batch of tools did, and returns a reminder to share if one is called for. Paths are from the checkout's top. */
export function remindAfterTools(
  session: Session,
  edited: readonly string[],
  commands: ToolUse["commands"],
): string | undefined {
  if (edited.length > 0) noteEdits(session, edited);
  const isFixed = commands.length > 0 && noteCommands(session, commands);
  const hasNewManifest = logManifests(session, edited, commands);
  if (isFixed) return REMINDERS.fixed;
  return hasNewManifest ? REMINDERS.dependency : undefined;
}

export function remindAtPrompt(session: Session): string | undefined {
  if (!memoOf(session).hasUnsharedEdits) return undefined;
  remember(session, { hasUnsharedEdits: false });
  return REMINDERS.unshared;
}

export function noteShared(session: Session): void {
  if (memoOf(session).hasUnsharedEdits) remember(session, { hasUnsharedEdits: false });
}

export function justEdited(session: Session): readonly string[] {
  const { latestEdits } = memoOf(session);
  return latestEdits && Date.now() - latestEdits.at < JUST_EDITED_MS ? latestEdits.paths : [];
}

function noteEdits(session: Session, edited: readonly string[]): void {
  const { hasUnsharedEdits, latestEdits } = memoOf(session);
  const before = hasUnsharedEdits ? justEdited(session) : [];
  const isKnown = edited.every((path) => before.includes(path)) && Date.now() - (latestEdits?.at ?? 0) < TEN_MINUTES;
  if (isKnown) return;
  const paths = [...before.filter((path) => !edited.includes(path)), ...edited].slice(-MOST_EDITS);
  remember(session, { hasUnsharedEdits: true, latestEdits: { paths, at: Date.now() } });
}

/** True if a command that failed before has now passed. */
function noteCommands(session: Session, commands: ToolUse["commands"]): boolean {
  const before = memoOf(session).failing ?? [];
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
function logManifests(session: Session, edited: readonly string[], commands: ToolUse["commands"]): boolean {
  const { manifests = {} } = memoOf(session);
  const since = previousStepAt(session);
  const isChanged = (path: string): boolean => (statOf(join(session.place.checkout, path))?.mtimeMs ?? 0) > since;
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
  if (!reminder || Date.now() - (memoOf(session).remindedAt ?? 0) < TEN_MINUTES) return undefined;
  remember(session, { remindedAt: Date.now() });
  return reminder;
}

function memoOf(session: Session): Memo {
  return session.journal.memo;
}

function remember(session: Session, memo: Memo): void {
  session.journal.add({ memo: { ...memo } });
}
