import { basename, join } from "node:path";
import type { Entry } from "../format/entries.ts";
import { statOf } from "../store/files.ts";
import type { Position } from "../store/position.ts";
import type { Project } from "./project.ts";
import { notPurged } from "./purged.ts";
import type { Spare } from "./spare.ts";
import { isTracked } from "./worktrees.ts";

/** An entry that is erased this soon was overwritten by a writer who had read the file before. Later, it may be meant. */
export const HEALING_MS = 5000;
/** A file that is being written back looks, for a moment, as if it had lost entries. */
const REST_MS = 100;
const FOLLOWED_BYTES = 64 * 1024;

/** Whether what erased entries written at this time was the removal of the store or a git command. */
export function wasDeliberate({ place }: Project, path: string, writtenAt: number): boolean {
  const folder = statOf(place.store);
  // Where birth times are not kept, Node gives the time of the last change, or none.
  const isNewFolder = folder && folder.birthtimeMs !== folder.ctimeMs && folder.birthtimeMs > writtenAt;
  if (!statOf(path) || isNewFolder || (statOf(join(place.store, ".gitignore"))?.mtimeMs ?? 0) > writtenAt) return true;
  if (!place.git) return false;
  const index = join(place.git.common, "index");
  const hasGitRun = (statOf(`${index}.lock`) ?? statOf(index))?.mtimeMs ?? 0;
  return hasGitRun > writtenAt && isTracked(place.root, basename(path)) === true;
}

/** Watches over this process's latest appends to one file, and makes each again, once, if it is overwritten. */
export class Healer {
  readonly #project: Project;
  readonly #spare: Spare<Entry>;
  #recent: { entry: Entry; at: number; isSeen: boolean }[] = [];
  #position: Position | undefined;
  #wasEmpty: boolean;

  constructor(project: Project, spare: Spare<Entry>) {
    this.#project = project;
    this.#spare = spare;
    this.#wasEmpty = !statOf(spare.log.path)?.size;
    spare.onAppend = (entries) => {
      // File times are coarser than this clock and never ahead of it, but they have fractions of a millisecond.
      const at = Date.now() + 1;
      for (const entry of entries) this.#recent.push({ entry, at, isSeen: false });
    };
  }

  check(): void {
    if (this.#recent.length === 0) return;
    const { log } = this.#spare;
    const stat = log.stat();
    const changedAt = stat?.ctimeMs ?? Date.now();
    const { entries, position, whole } = log.since(this.#position, { lastBytes: FOLLOWED_BYTES });
    const ids = new Set(entries.map((entry) => entry.id));
    for (const write of this.#recent) write.isSeen = ids.has(write.entry.id) || (write.isSeen && !whole);
    this.#position = position;

    const unseen = this.#recent.filter(({ isSeen }) => !isSeen).map(({ entry }) => entry);
    const erased = new Set(log.lacking(unseen));
    const isSettled = Date.now() - changedAt >= REST_MS || (stat?.size ?? 0) > 0;
    if (erased.size > 0 && (!isSettled || log.stat()?.ctimeMs !== stat?.ctimeMs)) return;

    const due = this.#recent.filter(({ entry, at }) => erased.has(entry) && changedAt - at <= HEALING_MS);
    // A writer by hand keeps what it read, so an emptied file was emptied on purpose.
    const wasEmptied = stat?.size === 0 && !this.#wasEmpty;
    if (wasEmptied && due.length > 0 && Date.now() - changedAt < HEALING_MS) return;
    this.#recent = this.#recent.filter(({ entry, at }) => !erased.has(entry) && Date.now() - at <= HEALING_MS);
    for (const write of this.#recent) write.isSeen = true;
    if (this.#recent.length === 0) this.#wasEmpty = !stat?.size;

    const latest = due.at(-1);
    if (!latest || wasEmptied) return;
    const isAccident = new Map<number, boolean>();
    for (const { at } of due) if (!isAccident.has(at)) isAccident.set(at, !wasDeliberate(this.#project, log.path, at));
    const again = notPurged(
      this.#project.place,
      due.filter(({ at }) => isAccident.get(at)).map(({ entry }) => entry),
    );
    if (again.length > 0) log.append(again);
  }

  stop(): void {
    this.#spare.onAppend = undefined;
  }
}
