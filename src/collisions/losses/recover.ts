import { join } from "node:path";
import { KhalaError } from "../../errors.ts";
import { checkoutAt, checkoutId } from "../../git/checkout-id.ts";
import { patchOf } from "../../git/file-patch.ts";
import { readBlobs } from "../../git/working-files.ts";
import type { Profile } from "../../sessions/roster.ts";
import { tryOrLog } from "../../store/error-log.ts";
import { statOf } from "../../store/files.ts";
import type { Project } from "../../store/project.ts";
import { shortList } from "../../text/lists.ts";
import { quoted } from "../../text/quote.ts";
import { contentAt } from "./content.ts";
import { searchElsewhere } from "./elsewhere.ts";
import { KEEP_JOB } from "./keep.ts";
import { reviewWork } from "./review.ts";
import { distinctLosses } from "./shared.ts";
import {
  expireKeptWork,
  type KeptFile,
  type KeptLoss,
  type KeptWork,
  keptAuthors,
  keptWorkOf,
  ownerOf,
} from "./store.ts";
import { survivalOf } from "./survival.ts";
import { type LostFile, type Undone, undo } from "./undo.ts";

/** One time that a session lost uncommitted work. */
export interface Loss {
  readonly id: string;
  readonly session: string;
  /** All whose work it may have been. Sessions without hooks that share a checkout cannot be told apart. */
  readonly sessions: readonly string[];
  /** When Khala noticed it, in ISO 8601. */
  readonly at: string;
  /** The session that caused it and the kind of command, where Khala saw them. */
  readonly by: string | null;
  readonly command: string | null;
  readonly checkout: string;
  readonly paths: readonly string[];
}

export interface Recovery {
  /** For `git apply` at the top of `checkout`. Empty if all the work is back. */
  readonly patch: string;
  /** Where the work was. If that is gone, the patch is for a checkout of `commit`. */
  readonly checkout: string;
  readonly commit: string | null;
  /** The files in the patch. */
  readonly paths: readonly string[];
  /** Those of them that get conflict markers, since the same lines have changed again after the loss. */
  readonly conflicts: readonly string[];
  /** Lost files of which there is no copy. */
  readonly unkept: readonly string[];
  /** The losses that it undoes, oldest first. */
  readonly losses: readonly Loss[];
}

interface Found {
  readonly view: Loss;
  readonly owner: Profile;
  readonly kept: KeptLoss;
  readonly store: KeptWork;
}

/** Those of the past day, oldest first. */
export function listLosses(project: Project): Loss[] {
  return viewsOf(findLosses(project));
}

/** The same, less those whose work is back, committed or written anew. */
export function openLosses(project: Project): Loss[] {
  const found = findLosses(project);
  const { root } = project.place;
  const nameOfBase = ({ head, path }: KeptFile): string => `${head}:${path}`;
  const bases = readBlobs(
    root,
    found.flatMap(({ kept }) => kept.files.map(nameOfBase)),
  );
  const baseOf = (file: KeptFile): string | undefined => bases.get(nameOfBase(file));
  const missingFromDisk = ({ view, kept, store }: Found): KeptFile[] =>
    kept.files.filter((file) => {
      const [base, now] = [baseOf(file), contentAt(join(view.checkout, file.path))];
      if (file.kind !== "deleted" && !store.hasCopyOf(file)) return now === undefined || now === base;
      return ["none", "part"].includes(survivalOf(base, store.contentOf(file), now));
    });
  const stillLost = new Set<KeptFile>();
  for (const store of new Set(found.map((each) => each.store))) {
    const missing = found.filter((each) => each.store === store).flatMap(missingFromDisk);
    if (missing.length === 0) continue;
    // Work that came back leaves the disk again when its branch is left or its worktree removed.
    const fateOf = searchElsewhere(missing, { store, cwd: root, isThere: false, head: null, baseOf });
    for (const file of missing) if (fateOf(file).kind === "lost") stillLost.add(file);
  }
  return viewsOf(found.filter(({ kept }) => kept.files.some((file) => stillLost.has(file))));
}

/** `wanted` is a session's name or a loss's id. Without it, the losses in this checkout, or else the latest one's. */
export async function recover(project: Project, wanted?: string): Promise<Recovery> {
  const all = findLosses(project);
  const named = all.filter(
    ({ view }) => !wanted || view.id === wanted || view.session.toLowerCase() === wanted.toLowerCase(),
  );
  // One patch is for one checkout.
  const here = named.findLast(({ kept }) => kept.files[0]?.checkoutId === checkoutId(project.place));
  const { checkout } = (here ?? named.at(-1))?.view ?? {};
  if (checkout === undefined) throw nothingKept(wanted, all);
  const found = named.filter(({ view }) => view.checkout === checkout);
  // Of a file that was lost twice, the later state counts.
  const lost = found.flatMap(({ kept, store }) => kept.files.map((file): LostFile => ({ file, store, kept })));
  const files = [...new Map(lost.map((each) => [each.file.path, each])).values()];
  const isThere = statOf(join(checkout, ".git")) !== undefined;
  const bases = readBlobs(
    project.place.root,
    files.map(({ file }) => `${file.head}:${file.path}`),
  );
  const undone: Undone[] = [];
  for (const each of files.filter(({ file, store }) => file.kind === "deleted" || store.hasCopyOf(file))) {
    undone.push(await undo(each, bases.get(`${each.file.head}:${each.file.path}`), isThere ? checkout : undefined));
  }
  const changes = undone.filter(({ before, after }) => before?.content !== after?.content);
  const commit = files.at(-1)?.file.head ?? null;
  return {
    patch: changes.length > 0 ? await patchOf(project.place.git?.common ?? "", commit, changes) : "",
    checkout,
    commit,
    paths: changes.map(({ path }) => path),
    conflicts: changes.filter(({ hasConflict }) => hasConflict).map(({ path }) => path),
    unkept: files.map(({ file }) => file.path).filter((path) => !undone.some((each) => each.path === path)),
    losses: viewsOf(found),
  };
}

function findLosses(project: Project): Found[] {
  // A session that is idle or gone has not noticed its loss yet. A sandbox may forbid recording it.
  tryOrLog(project.place, KEEP_JOB, () => expireKeptWork(project));
  const found = keptAuthors(project).flatMap((author) => {
    const [owner, store] = [ownerOf(project, author), keptWorkOf(project, author)];
    if (!owner) return [];
    tryOrLog(project.place, KEEP_JOB, () => reviewWork(owner));
    return store.losses.map((kept): Found => {
      const { id, at, by, command, files } = kept;
      const where = files[0]?.checkoutId ?? "";
      const [checkout, paths] = [checkoutAt(project.place, where) ?? where, files.map(({ path }) => path)];
      const session = owner.worker.name;
      const view = { id, session, sessions: [session], at: new Date(at).toISOString(), by, command, checkout, paths };
      return { view, owner: owner.worker, kept, store };
    });
  });
  return found.sort((a, b) => a.kept.at - b.kept.at);
}

function viewsOf(found: readonly Found[]): Loss[] {
  return distinctLosses(found).map(([{ view }, sessions]) => ({ ...view, sessions }));
}

function nothingKept(wanted: string | undefined, all: readonly Found[]): KhalaError {
  const names = [...new Set(all.map(({ view }) => view.session))];
  const cause = `Khala has seen no loss of uncommitted work${wanted ? ` for ${quoted(wanted)}` : ""} in the past day.`;
  const next = names.length > 0 ? `It has for ${shortList(names, 10)}.` : "Try `git stash list` and `git reflog`.";
  return new KhalaError("not-found", `${cause} ${next}`);
}
