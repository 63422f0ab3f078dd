import { mkdirSync, rmSync, type Stats, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { KhalaError } from "../errors.ts";
import type { Entry } from "../format/entries.ts";
import { tryOrLog } from "../store/error-log.ts";
import { readJson, replaceFile, statOf } from "../store/files.ts";
import { Log, type LogRead } from "../store/log.ts";
import type { Place } from "../store/place.ts";
import { isUnchanged, type Position } from "../store/position.ts";
import { Project } from "../store/project.ts";
import { copyGains, copyWhole, type Pair } from "./backup-comparison.ts";
import { keepOutOfGit } from "./ignore.ts";
import { isInStep, type Progress } from "./in-step.ts";
import { restrictState } from "./permissions.ts";
import { notPurged } from "./purge/purged.ts";
import { isRewrittenElsewhere } from "./rewrite.ts";

/** During a burst of appends, the file is compared with its backup this often and not after each one. */
const CATCH_UP_EVERY_MS = 500;
/** How far back a stream is compared with its backup unasked, so that a hook costs the same at any size. */
const STREAM_WINDOW_BYTES = 2 * 1024 * 1024;
/** Past this, what a file has gained is not held in memory at once, and the file is compared as if it were new. */
const MOST_GAINED_BYTES = 8 * 1024 * 1024;

/** The folder's name on disk is users' data, so it stays as earlier releases wrote it. */
export function backupFolder({ state }: Place): string {
  return join(state, "spare");
}

/** A file that is created when entries seem to be missing, and removed once that is checked and the user is told. */
export function rewriteFlag(place: Place): string {
  return join(backupFolder(place), "rewritten");
}

/** A redacted copy of every entry that one of the two files has held. It lies where `git clean` does not reach. */
export class Backup<T extends Entry> implements Pair<T> {
  readonly log: Log<T>;
  readonly copy: Log<T>;
  readonly windowBytes: number;
  /** Set when this process flags a loss. */
  hasFlagged = false;
  readonly #project: Project;
  #position: Position | undefined;
  #caughtUpAt = 0;

  constructor(project: Project, log: Log<T>, windowBytes: number) {
    this.#project = project;
    this.log = log;
    this.copy = new Log(join(backupFolder(project.place), basename(log.path)), log.format);
    this.windowBytes = windowBytes;
  }

  /** False until Khala's first write. Throws if the folder is a link, which an unpacked archive could bring. */
  exists(): boolean {
    const folder = dirname(this.copy.path);
    const stat = statOf(folder);
    if (stat && !stat.isDirectory()) throw new KhalaError("unsafe-store", `${folder} is not a folder. Remove it.`);
    return stat !== undefined;
  }

  add(entries: readonly T[]): void {
    if (entries.length > 0) this.addNew(notPurged(this.#project, entries));
  }

  /** For entries that were written just now, and so cannot have been purged. */
  addNew(entries: readonly T[]): void {
    if (entries.length === 0) return;
    if (!this.copy.stat()) {
      // Its permissions are set while it is still empty.
      this.copy.append([]);
      restrictBackups(this.#project);
    }
    this.copy.appendMany(entries.map((entry) => this.log.format.redact(entry)));
  }

  /** Copies what was written into the file by hand, and flags a loss. While the file is unchanged it costs one stat. */
  catchUp({ now = false } = {}): void {
    const stat = statOf(this.log.path);
    const known = this.#position;
    if (known && isUnchanged(known, stat)) return;
    const hasGrown = known && stat?.ino === known.inode && stat.size > known.size;
    if ((hasGrown && !now && Date.now() - this.#caughtUpAt < CATCH_UP_EVERY_MS) || !this.exists()) return;
    // A purge or restore compares the two itself when it is done.
    if (isRewrittenElsewhere(this.#project)) return;

    const file = this.#progressFile;
    const stored = readJson<Progress>(file);
    const copy = { path: this.copy.path, stat: this.copy.stat() };
    const copySize = copy.stat?.size ?? 0;
    const from = stored && stored.copySize <= copySize ? stored : undefined;
    if (from && !known && !now && isInStep({ path: this.log.path, stat }, copy, from)) return;
    this.#caughtUpAt = Date.now();
    const growth = from && stat?.ino === from.inode ? stat.size - from.size : 0;
    const isNear = from && (stat?.size ?? 0) - from.size <= MOST_GAINED_BYTES;
    const gained = isNear ? this.#gainedSince(from, stat) : undefined;
    if (from && gained?.position === from && copySize === from.copySize) {
      this.#position = from;
      return;
    }
    const { position, hasLost } =
      from && gained && !gained.whole
        ? { position: gained.position, hasLost: copyGains(this, gained.entries, from.copySize) }
        : copyWhole(this, this.windowBytes + Math.max(0, growth));
    if (hasLost) writeFileSync(rewriteFlag(this.#project.place), "");
    this.hasFlagged ||= hasLost;
    replaceFile(file, JSON.stringify({ ...position, copySize: this.copy.stat()?.size ?? 0 } satisfies Progress));
    this.#position = position;
  }

  #gainedSince(from: Progress, stat: Stats | undefined): LogRead<T> {
    // A large file was missing, and a new one has begun. The loss is flagged already, so its entries count as appended.
    const isNewStart = stat && from.stamp === "" && from.copySize > MOST_GAINED_BYTES;
    return isNewStart ? { ...this.log.since(undefined), whole: false } : this.log.since(from, { lastBytes: 0 });
  }

  get #progressFile(): string {
    return `${this.copy.path}.position`;
  }

  /** For the command that has rewritten the file or its copy. Otherwise the next hook would have to do this work. */
  compareAnew(): void {
    this.#position = undefined;
    rmSync(this.#progressFile, { force: true });
    this.catchUp();
  }
}

class Backups {
  readonly both: readonly [Backup<Entry>, Backup<Entry>];

  constructor(project: Project) {
    this.both = [
      new Backup<Entry>(project, project.insights, Infinity),
      new Backup<Entry>(project, project.stream, STREAM_WINDOW_BYTES),
    ];
  }
}

/** The insights' backup, then the stream's. */
export function backupsOf(project: Project): readonly [Backup<Entry>, Backup<Entry>] {
  return project.state(Backups).both;
}

/** Keeps the backups, and the state folder around them, no more readable than the store. */
export function restrictBackups(project: Project): void {
  restrictState(
    project,
    backupsOf(project).map(({ copy }) => copy.path),
  );
}

/** A project whose backup follows each append. Whatever may write opens its project with this. */
export function openProject(place: Place): Project {
  const project = new Project(place);
  project.appendListeners.add((log, entries) => {
    tryOrLog(place, "back up an entry", () => backUp(project, log, entries));
  });
  return project;
}

function backUp(project: Project, log: Log<Entry>, entries: readonly Entry[]): void {
  const backups = backupsOf(project);
  const backup = log === project.insights ? backups[0] : backups[1];
  if (backup.exists()) {
    backup.addNew(entries);
    return;
  }
  // Khala's first write starts the backup, with all that the files hold by then.
  mkdirSync(backupFolder(project.place), { recursive: true });
  for (const each of backups) each.catchUp();
  backup.add(backup.copy.lacking(entries));
  keepOutOfGit(project, project.place);
}
