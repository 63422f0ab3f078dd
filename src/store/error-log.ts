import { rmSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "../errors.ts";
import { oneLine } from "../format/harmless.ts";
import { LIMITS, shorten } from "../format/limits.ts";
import { redact } from "../format/secrets.ts";
import { DAY_MS } from "../text/duration.ts";
import { dataFolder } from "./data-folder.ts";
import { readJson, replaceFile, statOf } from "./files.ts";
import type { Place } from "./place.ts";

// Hooks and background work must not fail in the user's face, so their errors go here, and `khala doctor` shows them.

/** One error, however often it happened. */
export interface LoggedError {
  /** Completes "Khala could not …". */
  readonly job: string;
  /** Redacted, and on one line. */
  readonly message: string;
  /** The project's root, where it was known. */
  readonly root?: string | undefined;
  readonly count: number;
  readonly lastAt: number;
  /** The sessions whose user has been told of it. */
  readonly toldTo?: readonly string[] | undefined;
}

/** Without these Khala's silence means nothing, so a session tells its user when they keep failing. */
export const VITAL_JOBS = { deliver: "deliver news", compare: "check for conflicts" } as const;

const FILE = "errors.json";
const MOST_ERRORS = 40;
const MESSAGE_LENGTH = 400;
const KEPT_MS = 7 * DAY_MS;

/** Runs a side job, which must not fail the work that it rides on. `job` completes "Khala could not …". */
export function tryOrLog<T>(place: Place | undefined, job: string, run: () => T): T | undefined {
  try {
    return run();
  } catch (error) {
    logError(place, job, error);
    return undefined;
  }
}

/** Never throws. */
export function logError(place: Place | undefined, job: string, error: unknown): void {
  const message = shorten(oneLine(redact(messageOf(error).slice(0, LIMITS.recordBytes)).text), MESSAGE_LENGTH);
  update(place, { job, message, root: place?.root }, (known) => ({
    count: (known?.count ?? 0) + 1,
    lastAt: Date.now(),
  }));
}

/** Notes that a session's user has heard of the error. False if that could not be stored. */
export function markErrorTold(place: Place | undefined, error: LoggedError, session: string): boolean {
  return update(place, error, ({ count, lastAt, toldTo = [] } = error) => ({
    count,
    lastAt,
    toldTo: [...toldTo, session].slice(-MOST_ERRORS),
  }));
}

/** The past week's errors in this project, and those of no known project. The latest is last. */
export function loggedErrors(place: Place | undefined): LoggedError[] {
  return filesFor(place)
    .flatMap(read)
    .filter(({ root }) => root === undefined || root === place?.root)
    .sort((a, b) => a.lastAt - b.lastAt);
}

/** Without a place, only the log beside the installation goes. */
export function clearErrorLog(place?: Place): void {
  for (const file of filesFor(place)) rmSync(file, { force: true });
}

/** The project's own log, then one beside the installation, for when the project is unknown or cannot be written. */
function filesFor(place: Place | undefined): string[] {
  return [...(place ? [place.state] : []), dataFolder()].map((folder) => join(folder, FILE));
}

function read(file: string): LoggedError[] {
  const errors = readJson<LoggedError[]>(file);
  return Array.isArray(errors) ? errors.filter((error) => Date.now() - error?.lastAt < KEPT_MS) : [];
}

type Identity = Pick<LoggedError, "job" | "message" | "root">;
type Tally = Omit<LoggedError, keyof Identity>;

function update(place: Place | undefined, error: Identity, change: (known?: LoggedError) => Tally): boolean {
  const { job, message, root } = error;
  return filesFor(place).some((file) => {
    try {
      // An error must not create the state of a project that nobody has joined, or of a Khala that is not installed.
      if (!statOf(join(file, ".."))?.isDirectory()) return false;
      const errors = read(file);
      const known = errors.find((each) => each.job === job && each.message === message && each.root === root);
      const updated = { ...known, job, message, root, ...change(known) };
      const kept = [...errors.filter((each) => each !== known), updated].slice(-MOST_ERRORS);
      replaceFile(file, JSON.stringify(kept), 0o600);
      return true;
    } catch {
      // The next file is tried. After the last there is nowhere left to report to.
      return false;
    }
  });
}
