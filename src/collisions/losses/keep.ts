import type { Stats } from "node:fs";
import { join, posix } from "node:path";
import { isSecretFile } from "../../format/secret-files.ts";
import { checkoutId } from "../../git/checkout-id.ts";
import { commitOf, headAndStashStamp } from "../../git/head.ts";
import { locate } from "../../git/locate.ts";
import { MAX_NEW_FILES } from "../../git/status.ts";
import { asOnDisk, ignoredAmong, readBlobs } from "../../git/working-files.ts";
import type { Session } from "../../sessions/session.ts";
import { sessionOf } from "../../sessions/siblings.ts";
import { workers } from "../../sessions/workers.ts";
import { stampOf, statOf } from "../../store/files.ts";
import type { Place } from "../../store/place.ts";
import type { Project } from "../../store/project.ts";
import { sharesOf } from "../guard/owners.ts";
import { contentAt } from "./content.ts";
import { ATTEMPTS, type KeptFile, type KeptWork, keptWorkOf, keyOf } from "./store.ts";

export const KEEP_JOB = "keep a copy of uncommitted work";

export const MAX_FILE_BYTES = 8 << 20;
const MAX_WORKER_BYTES = 256 << 20;

/** How a file became known: an edit tool reported it, a command named it as its output, or it was only found changed. */
type Source = "edit" | "command" | "found";

/** Keeps the files that are uncommitted in a checkout, each for whoever it belongs to. */
export function keepUncommitted(project: Project, checkout: string, paths: readonly string[]): void {
  if (paths.length === 0) return;
  for (const share of sharesOf(project, workers(project), { checkout, paths })) {
    keepFiles(sessionOf(project, share.owner), locate(checkout), share.paths, "found");
  }
}

/** Copies a worker's files as they are now. Only its own edit replaces a copy here, since any other change may be a loss. */
export function keepFiles(owner: Session, place: Place, given: readonly string[], source: Source): void {
  if (!place.git || given.length === 0) return;
  const paths = given.map((path) => asOnDisk(place.checkout, path));
  const store = keptWorkOf(owner.project, owner.worker.author);
  const id = checkoutId(place);
  for (let attempt = 1; attempt <= ATTEMPTS; attempt++) {
    const { version } = store;
    const { files, owner: known } = store.read();
    const last = (path: string): KeptFile | undefined => files.get(keyOf({ checkoutId: id, path }));
    const lostAt = new Map(store.losses.flatMap((loss) => loss.files.map(({ path }) => [path, loss.at] as const)));
    // What a loss left in a file's place can look like the doing of the owner's next command.
    const isLeftByLoss = (path: string): boolean =>
      source === "found" &&
      lostAt.has(path) &&
      (statOf(join(place.checkout, path))?.ctimeMs ?? 0) <= (lostAt.get(path) ?? 0);
    const added = paths
      .filter((path) => !last(path) && !isLeftByLoss(path) && isOwnFile(place.checkout, path))
      .slice(0, Math.max(0, MAX_NEW_FILES - files.size));
    const changed = source === "edit" ? paths.filter(last) : [];
    if (added.length + changed.length === 0) return;
    const head = commitOf(place);
    const reasons = reasonsNotToCopy(place.checkout, head, added);
    const wanted = [...added, ...changed].map((path) => {
      const unkept = reasons.get(path) ?? last(path)?.unkept;
      return { checkoutId: id, path, head, unkept, isEdited: source === "edit", isByProduct: source === "found" };
    });
    const isKnown = known?.name === owner.worker.name && known.key === owner.worker.key;
    const change = {
      keep: copyFiles(store, place.checkout, wanted),
      owner: isKnown ? undefined : { ...owner.worker, task: "" },
      gitStamp: files.size === 0 ? headAndStashStamp(owner.place) : undefined,
    };
    if (store.change(change, version)) return;
  }
}

export function copyFiles(
  store: KeptWork,
  checkout: string,
  files: readonly Pick<KeptFile, "checkoutId" | "path" | "head" | "unkept" | "isEdited" | "isByProduct">[],
): KeptFile[] {
  let room = MAX_WORKER_BYTES - store.bytes;
  return files.map(({ checkoutId, path, head, unkept, isEdited, isByProduct }) => {
    const stats = statOf(join(checkout, path));
    const size = stats?.size ?? 0;
    const state = { keptAt: Date.now(), stamp: stampOf(stats), kind: kindOf(stats), size };
    const file = { checkoutId, path, head, isEdited, isByProduct, ...state };
    if (unkept && unkept !== "large") return { ...file, unkept };
    if (size > Math.min(MAX_FILE_BYTES, room)) return { ...file, unkept: "large" };
    room -= size;
    const content = contentAt(join(checkout, path));
    // Read while it changed, the copy may be of either state, and must not pass for the file as it was or as it is.
    if (stampOf(statOf(join(checkout, path))) !== file.stamp) file.stamp = "changing";
    return content === undefined ? { ...file, kind: "deleted" } : { ...file, copy: store.addCopy(content) };
  });
}

export function kindOf(stats: Stats | undefined): KeptFile["kind"] {
  if (stats?.isSymbolicLink()) return "link";
  if (!stats?.isFile()) return "deleted";
  return stats.mode & 0o100 ? "executable" : "file";
}

/** Not in a submodule or another repository inside the checkout, nor behind a link. */
function isOwnFile(checkout: string, path: string): boolean {
  for (let folder = posix.dirname(path); folder !== "."; folder = posix.dirname(folder)) {
    if (statOf(join(checkout, folder, ".git")) || statOf(join(checkout, folder))?.isSymbolicLink()) return false;
  }
  return !statOf(join(checkout, path))?.isDirectory();
}

/** As for the conflict checks: nothing that is named like a secret is copied, nor an ignored file that git lacks. */
function reasonsNotToCopy(
  checkout: string,
  head: string | null,
  paths: readonly string[],
): Map<string, KeptFile["unkept"]> {
  const ignored = paths.length > 0 ? ignoredAmong(checkout, paths) : new Set();
  const doubtful = paths.filter((path) => ignored.has(path));
  const committed = readBlobs(checkout, head ? doubtful.map((path) => `${head}:${path}`) : []);
  const unkept = doubtful.filter((path) => !committed.has(`${head}:${path}`));
  return new Map([
    ...paths.filter(isSecretFile).map((path) => [path, "secret"] as const),
    ...unkept.map((path) => [path, "ignored"] as const),
  ]);
}
