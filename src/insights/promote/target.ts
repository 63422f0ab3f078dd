import { existsSync, readlinkSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { KhalaError } from "../../errors.ts";
import { rosterOf } from "../../sessions/roster.ts";
import { statOf } from "../../store/files.ts";
import { pathBelow } from "../../store/paths.ts";
import type { Place } from "../../store/place.ts";
import type { Project } from "../../store/project.ts";
import { inline } from "../../text/quote.ts";
import type { InstructionFiles } from "./instruction-files.ts";
import { AGENTS, instructionsFor, KnownHosts, USUAL_FILES, withImports } from "./instruction-files.ts";

const MOST_LINKS = 40;

/** The hosts of the project's recent sessions, one for each session. */
function recentHosts(project: Project): InstructionFiles[] {
  return rosterOf(project)
    .members()
    .flatMap(({ host }) => project.state(KnownHosts).filesOf(host) ?? []);
}

/** The file that most of the project's agents read. */
export function usualFile(project: Project): string {
  const { checkout } = project.place;
  const hosts = recentHosts(project);
  const existing = USUAL_FILES.map((name) => join(checkout, name)).filter(existsSync);
  const [first, second] = existing;
  if (!first) return join(checkout, (new Set(hosts).size === 1 && hosts[0]?.ownFile) || AGENTS);
  // Where one file imports the other, that other has the instructions.
  const isImported = (file: string, by: string): boolean => withImports(checkout, [by]).has(realpathSync(file));
  if (!second || isImported(first, second)) return first;
  if (isImported(second, first)) return second;
  const readers = (file: string): number =>
    hosts.filter((host) => instructionsFor(checkout, host).has(realpathSync(file))).length;
  return readers(second) > readers(first) ? second : first;
}

/** The agents that the project is known to use, and that are not given this file. */
export function nonReaders(project: Project, real: string): string[] {
  const { checkout } = project.place;
  const known = project.state(KnownHosts).all.map(({ instructions }) => instructions);
  const withOwnFile = known.filter(({ ownFile }) => ownFile && existsSync(join(checkout, ownFile)));
  const hosts = new Set([...recentHosts(project), ...withOwnFile]);
  return [...hosts].flatMap((host) => (instructionsFor(checkout, host).has(real) ? [] : host.label));
}

/** Where a write to the file lands. A clone can bring a link to anywhere, so one that leaves the checkout is refused. */
export function realTarget({ checkout, store, git }: Place, file: string): string {
  const real = followed(file);
  const isIn = (folder: string | undefined, path: string): boolean =>
    folder !== undefined && pathBelow(followed(folder), path) !== undefined;
  const refuse = (cause: string): never => {
    throw new KhalaError("bad-input", `${inline(file, 300)} ${cause}. Name another file with --to.`);
  };
  if (pathBelow(checkout, file) !== undefined && !isIn(checkout, real)) {
    refuse(`is a link to ${inline(real, 300)}, outside the checkout. If you mean that file, give its own path`);
  }
  if ([store, git?.common, join(checkout, ".git")].some((folder) => isIn(folder, real)))
    refuse("belongs to git or to Khala");
  if (statOf(real)?.isFile() === false) refuse("is not a plain file");
  return real;
}

/** The real path, also of a file that does not exist yet. */
function followed(path: string, links = 0): string {
  if (existsSync(path) || dirname(path) === path) return realpathSync(path);
  const folder = followed(dirname(path), links);
  const entry = join(folder, basename(path));
  const isLink = links < MOST_LINKS && statOf(entry)?.isSymbolicLink();
  return isLink ? followed(resolve(folder, readlinkSync(entry)), links + 1) : entry;
}
