import { rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { messageOf } from "../../errors.ts";
import { hash } from "../../format/hash.ts";
import { commitTime } from "../../git/main-line.ts";
import { openScratch, type Scratch, scratchFolder } from "../../git/scratch.ts";
import { GitIsBusy, restoreTrees, type Snapshot, takeSnapshot, Unreadable, uncommittedIn } from "../../git/snapshot.ts";
import { logError, VITAL_JOBS } from "../../store/error-log.ts";
import { namesIn, readJson, stampOf, statOf } from "../../store/files.ts";
import type { Place } from "../../store/place.ts";
import type { Project } from "../../store/project.ts";
import type { Checkout } from "./checkouts.ts";
import { overlapFolder } from "./findings.ts";

/** What is known of one checkout, from the latest scan by whichever process. */
export interface Scan {
  /** Absent where it could not be read, which `problem` explains. */
  readonly snapshot?: Snapshot | undefined;
  /** The last snapshot that differed from it. The scratch repository keeps the contents of both. */
  readonly previous?: Snapshot | undefined;
  readonly problem?: string | undefined;
  /** The problem is likely to be gone by the next scan. */
  readonly isTransient?: boolean | undefined;
  /** The time of its latest commit or uncommitted change. */
  readonly changedAt: number;
}

/** One scan of one checkout. The scratch repository holds the contents of both snapshots until its next scan. */
export interface Scanned {
  readonly checkout: Checkout;
  /** The last snapshot that could be taken before this scan. */
  readonly before: Snapshot | undefined;
  /** Undefined where the checkout is gone or cannot be read. */
  readonly after: Snapshot | undefined;
  readonly startedAt: number;
  /** Otherwise only some edited files were read. */
  readonly isWhole: boolean;
}

const PREFIX = "scan-";
const SWEEP_EVERY_MS = 60 * 60_000;
/** Copies of this size go as soon as no snapshot has them. Smaller ones wait for the sweep. */
const LARGE_BYTES = 128 << 10;

/** The scans of a project's checkouts, and the scratch repository that holds their contents. Change them only in a check. */
export class Scans {
  readonly #place: Place;
  readonly #folder: string;
  readonly #parsed = new Map<string, { stamp: string; scan: Scan | undefined }>();
  /** By checkout, the files that were scanned while a whole scan is under way. */
  readonly #editedMeanwhile = new Map<string, string[]>();
  readonly #updates = new Map<string, Promise<Scan>>();
  readonly #supersededLarge = new Set<string>();
  #scratch: Scratch | undefined;

  constructor({ place }: Project) {
    this.#place = place;
    this.#folder = scratchFolder(overlapFolder(place));
  }

  async scratch(): Promise<Scratch> {
    const { checkout, root } = this.#place;
    if (!this.#scratch?.isCurrent) {
      this.#scratch = await openScratch(overlapFolder(this.#place), statOf(checkout) ? checkout : root);
    }
    return this.#scratch;
  }

  of(checkoutId: string): Scan | undefined {
    return this.#read(this.#fileOf(checkoutId));
  }

  /** Reads the whole checkout, or only `paths`. Those do not wait for a whole scan that is under way. */
  async scan(checkout: Checkout, paths: readonly string[] | undefined, beforeSave: () => void): Promise<Scan> {
    const { id } = checkout;
    if (paths) {
      this.#editedMeanwhile.get(id)?.push(...paths);
      return this.#update(id, beforeSave, () => this.#take(checkout, this.of(id), paths));
    }
    const edited: string[] = [];
    this.#editedMeanwhile.set(id, edited);
    const whole = await this.#take(checkout, this.of(id));
    if (this.#editedMeanwhile.get(id) === edited) this.#editedMeanwhile.delete(id);
    // Git may have passed those files before they were edited.
    return this.#update(id, beforeSave, async () =>
      whole.snapshot && edited.length > 0 ? this.#take(checkout, whole, edited) : whole,
    );
  }

  /** One checkout's updates run one after another, since each builds on the last. */
  #update(id: string, beforeSave: () => void, take: () => Promise<Scan>): Promise<Scan> {
    const update = async (): Promise<Scan> => {
      const [last, scan, scratch] = [this.of(id), await take(), await this.scratch()];
      beforeSave();
      if (JSON.stringify(scan) === JSON.stringify(last)) return scan;
      scratch.save(this.#fileOf(id), scan);
      for (const file of filesIn(last?.previous)) if (file.size >= LARGE_BYTES) this.#supersededLarge.add(file.id);
      return scan;
    };
    const updated = this.#updates.get(id)?.then(update, update) ?? update();
    this.#updates.set(id, updated);
    return updated;
  }

  /** Call it when no scan is under way: one that has not been saved yet may need the same content. */
  async dropLargeCopies(): Promise<void> {
    if (this.#supersededLarge.size === 0) return;
    const [scratch, kept] = [await this.scratch(), this.#keptObjects()];
    for (const id of this.#supersededLarge) if (!kept.has(id)) scratch.removeObject(id);
    this.#supersededLarge.clear();
  }

  async #take(checkout: Checkout, last?: Scan, paths?: readonly string[]): Promise<Scan> {
    const scratch = await this.scratch();
    const [{ path, workers }, known] = [checkout, last?.snapshot];
    try {
      const isBusy = workers.length > 0;
      const snapshot = await takeSnapshot(scratch, path, { previous: known, paths, isBusy }).catch((error) => {
        if (error instanceof Unreadable) throw error;
        // `git gc` may have moved or pruned an object that was borrowed.
        return takeSnapshot(scratch, path, { isBusy });
      });
      const previous = known && contentOf(known) !== contentOf(snapshot) ? known : last?.previous;
      return { snapshot, previous, changedAt: await lastChange(scratch, path, snapshot) };
    } catch (error) {
      const job = workers.length > 0 ? VITAL_JOBS.compare : "scan a worktree without a session";
      if (!(error instanceof Unreadable)) logError(this.#place, job, error);
      const isTransient = error instanceof GitIsBusy && !last?.problem;
      const changedAt = last?.changedAt ?? statOf(path)?.mtimeMs ?? 0;
      return { previous: known ?? last?.previous, problem: messageOf(error), isTransient, changedAt };
    }
  }

  async isSweepDue(): Promise<boolean> {
    return Math.abs(Date.now() - (await this.scratch()).sweptAt) > SWEEP_EVERY_MS;
  }

  /** Removes the copies that no scan of these checkouts needs. A scan that has lost an object to `git gc` goes too. */
  async sweep(checkouts: readonly Checkout[]): Promise<void> {
    const scratch = await this.scratch();
    const wanted = new Set(checkouts.map(({ id }) => this.#fileOf(id)));
    for (const file of this.#files()) if (!wanted.has(file)) rmSync(file, { force: true });
    scratch.sweep(this.#keptObjects());
    const isWhole = (snapshot: Snapshot | undefined): Promise<boolean> | boolean =>
      !snapshot ||
      restoreTrees(scratch, snapshot).then(
        () => true,
        () => false,
      );
    for (const file of this.#files()) {
      const scan = this.#read(file);
      if (!(await isWhole(scan?.snapshot))) rmSync(file, { force: true });
      else if (!(await isWhole(scan?.previous))) scratch.save(file, { ...scan, previous: undefined });
    }
  }

  #keptObjects(): Set<string> {
    const snapshots = this.#files().flatMap((file) => [this.#read(file)?.snapshot, this.#read(file)?.previous]);
    return new Set(snapshots.flatMap(filesIn).map(({ id }) => id));
  }

  #files(): string[] {
    return namesIn(this.#folder).flatMap((name) => (name.startsWith(PREFIX) ? join(this.#folder, name) : []));
  }

  #fileOf(checkoutId: string): string {
    return join(this.#folder, `${PREFIX}${hash(checkoutId)}.json`);
  }

  #read(file: string): Scan | undefined {
    const stamp = stampOf(statOf(file));
    if (this.#parsed.get(file)?.stamp !== stamp) this.#parsed.set(file, { stamp, scan: readJson(file) });
    return this.#parsed.get(file)?.scan;
  }
}

function filesIn(snapshot: Snapshot | undefined): Snapshot["files"] {
  return snapshot ? [...uncommittedIn(snapshot).values()] : [];
}

export function contentOf({ head, tree, submodules }: Snapshot): string {
  return [head, tree, ...submodules.map(contentOf)].join(" ");
}

async function lastChange(scratch: Scratch, checkout: string, snapshot: Snapshot): Promise<number> {
  // Of a deletion, only the folder knows the time.
  const timeOf = (path: string): number =>
    statOf(join(checkout, path))?.mtimeMs ?? (path === "." ? 0 : timeOf(dirname(path)));
  const times = [...uncommittedIn(snapshot)].map(([path, { modifiedAt }]) => modifiedAt || timeOf(path));
  return times.reduce((a, b) => Math.max(a, b), snapshot.head ? await commitTime(scratch, snapshot.head) : 0);
}
