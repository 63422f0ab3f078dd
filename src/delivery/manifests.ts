import { basename, join, posix } from "node:path";
import { LIMITS, shorten } from "../format/limits.ts";
import type { Step } from "../sessions/feature.ts";
import { plainState } from "../sessions/journal.ts";
import type { Session } from "../sessions/session.ts";
import { statOf } from "../store/files.ts";
import { writeMessage } from "../store/messages.ts";

/** By path, when each manifest's change was last logged. */
const LOGGED = plainState<Record<string, number>>("manifests", {});
const LOG_EVERY_MS = 10 * 60_000;
const MOST_WORDS = 12;

const MANIFESTS =
  `package.json deno.json Cargo.toml go.mod pyproject.toml requirements.txt Pipfile Gemfile composer.json
  pom.xml build.gradle build.gradle.kts mix.exs pubspec.yaml Package.swift`.split(/\s+/);
const CHANGES_DEPENDENCIES =
  /\b(?:npm|pnpm|yarn|bun|deno|cargo|go|uv|poetry|pipenv|pdm|bundle|composer|pub)\b[^\n;&|]{0,80}?\s(?:i|install|add|rm|remove|uninstall|up|update|upgrade|get|require|tidy|pkg)\b/;

/** Logs manifests that the session edited, or that a package manager changed for it. True if there were any. */
export function logManifests(session: Session, { edited, commands, from }: Step): boolean {
  const journal = session.journal(LOGGED);
  const isChanged = (path: string): boolean => (statOf(join(session.place.checkout, path))?.mtimeMs ?? 0) > from;
  const lines = commands.map(({ line }) => line).filter((line) => CHANGES_DEPENDENCIES.test(line));
  // Any word may name the package's folder, as after `cd` or `--prefix`.
  const words = lines.flatMap((line) => [".", ...line.split(/[\s;&|()="']+/, MOST_WORDS)]);
  const folders = new Set(words.filter((word) => /^[\w.@][\w./@-]{0,200}$/.test(word) && !word.includes("..")));
  const byCommand = [...folders]
    .flatMap((folder) => MANIFESTS.map((name) => posix.join(folder, name)))
    .filter(isChanged);
  const changed = [...new Set([...edited.filter((path) => MANIFESTS.includes(basename(path))), ...byCommand])];
  const paths = changed.filter((path) => Date.now() - (journal.read()[path] ?? 0) > LOG_EVERY_MS);
  if (paths.length === 0) return false;

  journal.add(Object.fromEntries(paths.map((path) => [path, Date.now()])));
  const message = shorten(`Changed dependency manifest: ${paths.join(", ")}`, LIMITS.message);
  writeMessage(session.project, session.author, message, { kind: "dependency" });
  return true;
}
