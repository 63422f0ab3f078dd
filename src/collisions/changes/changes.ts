import { setImmediate } from "node:timers/promises";
import { KhalaError } from "../../errors.ts";
import { harmless } from "../../format/harmless.ts";
import { isSecretFile } from "../../format/secret-files.ts";
import { redact } from "../../format/secrets.ts";
import { byteChangesBetween, unifiedDiff } from "../../git/changes.ts";
import { checkoutId } from "../../git/checkout-id.ts";
import type { Change } from "../../git/diffs.ts";
import { GITLINK } from "../../git/edit-tree.ts";
import { missingObjects } from "../../git/merge-tree.ts";
import { type TreeEntry, toText, withEntries } from "../../git/objects.ts";
import type { Scratch } from "../../git/scratch.ts";
import { mergeBase } from "../../git/three-way.ts";
import { workers } from "../../sessions/workers.ts";
import { givenPath } from "../../store/paths.ts";
import type { Place } from "../../store/place.ts";
import type { Project } from "../../store/project.ts";
import { pathList } from "../../text/lists.ts";
import { withCurrentSides } from "../compare/current.ts";
import type { Side } from "../compare/findings.ts";
import { answerableFor } from "../edits/editors.ts";
import { sideName, sideNamed } from "../side-names.ts";
import { byImportance } from "../warnings/file-order.ts";

export interface ChangesOptions {
  /** A session, live or ended, or a branch. By default every session with changes. */
  readonly session?: string | undefined;
  /** Only these files and folders. */
  readonly paths?: readonly string[] | undefined;
}

/** One session's work that has not landed, committed or not. */
export interface SessionChanges {
  readonly session: string;
  readonly paths: string[];
  /** A unified diff, redacted. Source comes before changelogs and lock files. */
  readonly diff: string;
  /** Those of the paths that are not in the diff, because they are named like secrets or are too large. */
  readonly withheld: string[];
  /** Why some or all of the work could not be read. */
  readonly problem: string | null;
}

export interface ChangesReport {
  readonly changes: SessionChanges[];
}

/** Who asks. A session's own work is left out unless it is named. */
interface Viewer {
  /** Where its paths start from. */
  readonly cwd: string;
  readonly place: Place;
  readonly name?: string | undefined;
}

export async function findChanges(
  project: Project,
  { place, name, cwd }: Viewer,
  { session, paths: given = [] }: ChangesOptions,
): Promise<ChangesReport> {
  if (!place.git)
    throw new KhalaError("unavailable", `${place.checkout} is not in a git repository, so there are no diffs.`);
  const paths = given.map((path) => givenPath(place, cwd, path));
  const isWanted = (path: string): boolean =>
    paths.length === 0 || paths.some((each) => each === "." || `${path}/`.startsWith(each.replace(/\/?$/, "/")));
  return withCurrentSides(project, async ({ scratch, sides }) => {
    const live = workers(project);
    const own = sides.find(({ id }) => id === checkoutId(place));
    const chosen =
      session === undefined
        ? sides.filter(({ kind }) => kind === "live" || kind === "finished")
        : sidesNamed(sides, session);
    const all: SessionChanges[] = [];
    for (const side of chosen) {
      const isShared = side.kind === "live" && side.sessions.length > 1;
      const names = isShared ? side.sessions.map((each) => each.name) : [sideName(side)];
      const named = names.filter((each) =>
        session === undefined ? each !== name : each === session || !names.includes(session),
      );
      // What has landed is shown from where this checkout left the main line.
      const base =
        side.kind === "main" && side.head && own?.head
          ? await mergeBase(scratch, side.head, [own.head])
          : side.baseline;
      for (const each of named) {
        const isTheirs = (path: string): boolean =>
          !isShared || answerableFor(project, live, side.id, path).some((worker) => worker.name === each);
        const work = await workOf(scratch, side, base ?? side.head, (path) => isWanted(path) && isTheirs(path));
        if (session !== undefined || work.paths.length > 0 || side.problem)
          all.push({ session: each, ...work, problem: side.problem ?? work.problem });
      }
    }
    const withWork = all.filter(({ paths, problem }) => paths.length > 0 || problem);
    return { changes: withWork.length > 0 ? withWork : all.slice(0, 1) };
  });
}

/** The main line shares its name with a checkout on that branch in which nobody has joined. */
function sidesNamed(sides: readonly Side[], name: string): Side[] {
  const named = sideNamed(sides, name);
  const namesakes = sides.filter(({ kind, branch }) => kind === "worktree" && branch === name);
  return named.kind === "main" ? [named, ...namesakes] : [named];
}

async function workOf(
  scratch: Scratch,
  { tree, uncopied }: Side,
  base: string | null,
  isWanted: (path: string) => boolean,
): Promise<Omit<SessionChanges, "session">> {
  if (!tree || !base) return { paths: [], diff: "", withheld: [], problem: null };
  const namesOf = ({ from, path }: Change): string[] => [...new Set([from, path])].map(toText);
  const changes = (await byteChangesBetween(scratch, base, tree)).filter((change) => namesOf(change).some(isWanted));
  const blobs = scratch.isPartial ? changes.flatMap(blobsOf) : [];
  const missing = await missingObjects(scratch, blobs);
  const unfetched = new Set(changes.filter((change) => blobsOf(change).some((id) => missing.has(id))));
  const isWithheld = (change: Change): boolean =>
    namesOf(change).some((path) => isSecretFile(path) || uncopied.includes(path));
  // A tree with only the changes to show takes the place of a list of paths, which could outgrow a command line.
  const shown = changes.filter((change) => !isWithheld(change) && !unfetched.has(change));
  const entries = new Map<string, TreeEntry | null>(shown.map(({ from }) => [from, null]));
  for (const { path, status, modeAfter, after } of shown)
    if (status !== "D") entries.set(path, { mode: modeAfter, id: after });
  const patch = await unifiedDiff(scratch, base, await withEntries(scratch, base, entries));
  const files = byImportance(patch.split(/(?<=\n)(?=diff --git )/), (file) => /.*/.exec(file)?.[0] ?? "");
  let diff = "";
  for (const file of files) {
    diff += harmless(redact(file).text);
    // A server answers hooks in between.
    await setImmediate();
  }
  return {
    paths: [...new Set(changes.flatMap(namesOf))],
    diff,
    withheld: changes.filter(isWithheld).flatMap(namesOf),
    problem:
      unfetched.size > 0 ? `this partial clone has not fetched ${pathList([...unfetched].flatMap(namesOf))}` : null,
  };
}

/** The contents that git reads to show a change. A submodule has none here. */
function blobsOf({ modeBefore, modeAfter, before, after }: Change): string[] {
  return [...(modeBefore === GITLINK ? [] : [before]), ...(modeAfter === GITLINK ? [] : [after])];
}
