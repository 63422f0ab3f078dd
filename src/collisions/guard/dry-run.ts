import { basename, dirname, join, posix, resolve } from "node:path";
import { locate } from "../../git/locate.ts";
import { listStashes, type Stash, stashedPaths } from "../../git/stashes.ts";
import { asOnDisk, cleanTargets, literalPathspecs, type WorkingFile, workingFiles } from "../../git/working-files.ts";
import { isBare } from "../../git/worktrees.ts";
import { isFolder, isKnown } from "../../shell/words.ts";
import { statOf } from "../../store/files.ts";
import { isWithin, pathBelow, throughLinks } from "../../store/paths.ts";
import type { Place } from "../../store/place.ts";
import type { Action, ChangeKinds } from "./classify.ts";

export type Effect = "discard" | "stash" | "commit" | "remove-checkout" | "move-stash" | "drop-stash";

/** The uncommitted files that one command would take, whoever they belong to. */
export interface AffectedFiles {
  readonly effect: Effect;
  readonly label: string;
  readonly checkout: string;
  readonly paths: readonly string[];
  readonly reach?: ChangeKinds;
  /** Set when the files are in this entry, and not on disk. */
  readonly stash?: Stash | undefined;
}

type Changed = WorkingFile & { readonly stagedBy?: Pick<AffectedFiles, "label" | "checkout"> };

/** A removal counts only in `checkouts`. */
export function affectedBy(actions: readonly Action[], place: Place, checkouts: readonly string[]): AffectedFiles[] {
  const line = new DryRun(place, checkouts);
  return [...actions.flatMap((action) => line.run(action)), ...line.leftStaged()];
}

/** Follows a line's commands without running them, since each acts on what the ones before it have left. */
class DryRun {
  readonly #place: Place;
  readonly #checkouts: readonly string[];
  /** By absolute path, the files that the line has changed so far. Null for one that is no longer uncommitted. */
  readonly #changed = new Map<string, Changed | null>();
  /** Undefined stands for an entry that the line itself makes. */
  #stashes: (Stash | undefined)[] | undefined;

  constructor(place: Place, checkouts: readonly string[]) {
    this.#place = place;
    this.#checkouts = checkouts;
  }

  run(action: Action): AffectedFiles[] {
    const { label, cwd } = action;
    if (action.kind === "delete") return this.#delete(label, action.paths);
    const { checkout, git } = locate(cwd);
    if (!git || git.common !== this.#place.git?.common) return [];
    switch (action.kind) {
      case "clean":
        return this.#delete(
          label,
          cleanTargets(cwd, action.args).map((path) => resolve(cwd, path)),
          ({ isStaged }) => !isStaged,
        );
      case "remove-worktree": {
        // Git also takes the end of a worktree's path.
        const [byName, namesake] = this.#checkouts.filter((path) => basename(path) === action.worktree);
        if (!isKnown(action.worktree)) return [];
        const folder = byName && !namesake ? byName : throughLinks(resolve(cwd, action.worktree));
        return folder === this.#place.root || !this.#checkouts.includes(folder) ? [] : this.#delete(label, [folder]);
      }
      case "pop":
      case "apply":
      case "drop":
        return this.#unstash(action, checkout);
      default:
        return this.#change(action, checkout);
    }
  }

  /** What the line stages and leaves staged goes into the next commit. */
  leftStaged(): AffectedFiles[] {
    const affected = new Map<object, AffectedFiles & { paths: string[] }>();
    for (const file of this.#changed.values()) {
      if (!file?.stagedBy) continue;
      const files = affected.get(file.stagedBy) ?? { effect: "commit", ...file.stagedBy, paths: [] };
      affected.set(file.stagedBy, files);
      files.paths.push(file.path);
    }
    return [...affected.values()];
  }

  #change(
    { kind, reach, pathspecs, label, cwd }: Extract<Action, { reach: ChangeKinds }>,
    checkout: string,
  ): AffectedFiles[] {
    // Git refuses the whole command for a path outside the checkout.
    const isOutside = (path: string): boolean => !isWithin(checkout, throughLinks(resolve(cwd, path)));
    if (pathspecs?.some(isOutside)) return [];
    const files = this.#files(checkout, cwd, pathspecs).filter((file) => isReached(file, reach));
    const stagedBy = { label, checkout };
    for (const file of files) {
      const { path, isUntracked, isUnstaged } = file;
      const become = (state: Changed | null): unknown => this.#changed.set(join(checkout, path), state);
      if (kind === "unstage") become({ path, isUntracked, isStaged: false, isUnstaged: !isUntracked });
      else if (kind !== "stage") become(reach === "unstaged" && file.isStaged ? { ...file, isUnstaged: false } : null);
      else if (isUntracked || isUnstaged) become({ ...file, isStaged: true, isUnstaged: false, stagedBy });
    }
    if (kind === "stage" || kind === "unstage" || files.length === 0) return [];
    if (kind === "stash") this.#stashList(checkout).unshift(undefined);
    return [{ effect: kind, label, checkout, reach, paths: files.map(({ path }) => path) }];
  }

  #files(checkout: string, cwd: string, pathspecs?: readonly string[]): WorkingFile[] {
    return workingFiles(cwd, pathspecs).flatMap((file) => {
      const changed = this.#changed.get(join(checkout, file.path));
      return changed === undefined ? file : (changed ?? []);
    });
  }

  #delete(label: string, given: readonly string[], isTaken = (_: WorkingFile) => true): AffectedFiles[] {
    // A link is removed itself, and not what it points to.
    const targets = given.map((path) => join(throughLinks(dirname(path)), basename(path)));
    return this.#checkouts.filter(isFolder).flatMap((checkout): AffectedFiles[] => {
      const isWhole = targets.some((target) => isWithin(target, checkout));
      const parts = new Set(targets.flatMap((target) => pathBelow(checkout, target) ?? []));
      if ((!isWhole && parts.size === 0) || isBare(locate(checkout))) return [];
      const isInside = (path: string): boolean => path !== "." && (parts.has(path) || isInside(posix.dirname(path)));
      const paths = this.#files(
        checkout,
        checkout,
        isWhole ? [] : literalPathspecs([...parts].map((part) => asOnDisk(checkout, part))),
      )
        .filter((file) => isWhole || (isInside(file.path) && isTaken(file)))
        .map(({ path }) => path)
        .filter((path) => isWhole || statOf(join(checkout, asOnDisk(checkout, path))));
      for (const path of paths) this.#changed.set(join(checkout, path), null);
      return paths.length > 0 ? [{ effect: isWhole ? "remove-checkout" : "discard", label, checkout, paths }] : [];
    });
  }

  #unstash({ kind, entry, label }: Extract<Action, { entry?: string }>, checkout: string): AffectedFiles[] {
    const stashes = this.#stashList(checkout);
    const index = entry === undefined ? 0 : indexOf(stashes, entry);
    if (index < 0) return [];
    const count = entry === undefined ? stashes.length : 1;
    const taken = kind === "apply" ? stashes.slice(index, index + 1) : stashes.splice(index, count);
    const effect = kind === "drop" ? "drop-stash" : "move-stash";
    return taken.flatMap((stash) =>
      stash ? { effect, label, checkout, paths: stashedPaths(checkout, stash), stash } : [],
    );
  }

  #stashList(checkout: string): (Stash | undefined)[] {
    this.#stashes ??= listStashes(checkout);
    return this.#stashes;
  }
}

function isReached({ isUntracked, isStaged, isUnstaged }: WorkingFile, reach: ChangeKinds): boolean {
  return { unstaged: isUnstaged, staged: isStaged, tracked: isStaged || !isUntracked, all: true }[reach];
}

function indexOf(stashes: readonly (Stash | undefined)[], entry: string): number {
  const match = /^(?:(\d{1,4})|(?:refs\/)?stash(?:@\{(\d+)\})?)$/.exec(entry);
  if (match) return Number(match[1] ?? match[2] ?? 0);
  return entry === "" ? -1 : stashes.findIndex((stash) => stash?.id.startsWith(entry));
}
