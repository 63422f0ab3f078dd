import { basename, join, posix } from "node:path";
import { LIMITS, shorten } from "../format/limits.ts";
import type { Step } from "../sessions/feature.ts";
import { plainState } from "../sessions/journal.ts";
import type { Session } from "../sessions/session.ts";
import { namesIn, statOf } from "../store/files.ts";
import { writeMessage } from "../store/messages.ts";

/** By path, when each manifest's change was last logged. */
const LOGGED = plainState<Record<string, number>>("manifests", {});
const LOG_EVERY_MS = 10 * 60_000;
const MOST_WORDS = 12;

const NAMES = `package.json pnpm-workspace.yaml deno.json deno.jsonc Cargo.toml go.mod pyproject.toml setup.py Pipfile
  environment.yml Gemfile composer.json pom.xml build.gradle build.gradle.kts libs.versions.toml build.sbt mix.exs
  pubspec.yaml Package.swift Podfile Directory.Packages.props vcpkg.json conanfile.txt conanfile.py`.split(/\s+/);
/** Those that each project names in its own way. */
const SHAPES = /(?:^|[/-])requirements(?:[/._-][\w.-]+)?\.(?:txt|in)$|\.(?:csproj|fsproj|gemspec|cabal)$/;
const CHANGES_DEPENDENCIES =
  /\b(?:npm|pnpm|yarn|bun|deno|cargo|go|uv|pip3?|poetry|pipenv|pdm|bundle|composer|pub|dotnet)\b[^\n;&|]{0,80}?\s(?:i|install|add|rm|remove|uninstall|up|update|upgrade|get|require|tidy|pkg|freeze)\b/;

function isManifest(path: string): boolean {
  return NAMES.includes(basename(path)) || SHAPES.test(path);
}

/** Logs manifests that the session edited, or that a package manager changed for it. True if there were any. */
export function logManifests(session: Session, { edited, commands, from }: Step): boolean {
  const journal = session.journal(LOGGED);
  const { checkout } = session.place;
  const isChanged = (path: string): boolean => (statOf(join(checkout, path))?.mtimeMs ?? 0) > from;
  const lines = commands.map(({ line }) => line).filter((line) => CHANGES_DEPENDENCIES.test(line));
  // Any word may name the package's folder, as after `cd` or `--prefix`.
  const words = lines.flatMap((line) => [".", ...line.split(/[\s;&|()="']+/, MOST_WORDS)]);
  const folders = new Set(words.filter((word) => /^[\w.@][\w./@-]{0,200}$/.test(word) && !word.includes("..")));
  const byCommand = [...folders]
    .filter((folder) => statOf(join(checkout, folder))?.isDirectory())
    .flatMap((folder) => namesIn(join(checkout, folder)).map((name) => posix.join(folder, name)))
    .filter((path) => isManifest(path) && isChanged(path));
  const changed = [...new Set([...edited.filter(isManifest), ...byCommand])];
  const paths = changed.filter((path) => Date.now() - (journal.read()[path] ?? 0) > LOG_EVERY_MS);
  if (paths.length === 0) return false;

  journal.add(Object.fromEntries(paths.map((path) => [path, Date.now()])));
  const message = shorten(`Changed dependency manifest: ${paths.join(", ")}`, LIMITS.message);
  writeMessage(session.project, session.author, message, { kind: "dependency" });
  return true;
}
