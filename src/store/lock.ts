import { mkdirSync, rmSync, utimesSync } from "node:fs";
import { basename, dirname } from "node:path";
import { randomToken, readJson, replaceFile, statOf } from "./files.ts";
import { createFirst, numbersIn } from "./numbered-files.ts";
import { isRunning, markProcess, type ProcessMark } from "./process.ts";

/** Long enough for any chore that is done in one go, without renewing. */
const CHORE_MS = 10 * 60_000;
/** A holder in another container may be dead without our seeing it, so it is believed no longer than this. */
const UNSEEN_HOLDER_MS = 30_000;
/** The time that a winner has to fill the file that it created. */
const EMPTY_FILE_MS = 2000;

interface Holder extends ProcessMark {
  /** Tells this holder from one with the same number, after the folder was deleted and made again. */
  readonly token: string;
  readonly expiresMs: number;
  /** By the machine's monotonic clock, which setting the time does not move. */
  readonly renewedAt: number;
}

/**
 * Lets one process at a time do a job. Nobody waits for it, and appends never take it. A dead holder is replaced at
 * once, and a frozen one when it has not renewed for `expiresMs`. Each holder creates the next of the files `PATH-1`,
 * `PATH-2` and so on, so a holder that wakes up late can see that it was replaced.
 */
export class Lock {
  readonly #path: string;
  readonly #number: number;
  readonly #expiresMs: number;
  readonly #token = randomToken();
  #isReleased = false;

  private constructor(path: string, number: number, expiresMs: number) {
    this.#path = path;
    this.#number = number;
    this.#expiresMs = expiresMs;
  }

  /** Undefined if it is held, by this process or another. For a lasting role, give a short expiry and `renew` it. */
  static take(path: string, expiresMs = CHORE_MS): Lock | undefined {
    const earlier = numbersOf(path);
    const last = Math.max(0, ...earlier);
    if (isHeld(`${path}-${last}`)) return undefined;
    mkdirSync(dirname(path), { recursive: true });
    const lock = new Lock(path, last + 1, expiresMs);
    if (!createFirst(lock.#file, lock.#describe())) return undefined;
    for (const number of earlier) rmSync(`${path}-${number}`, { force: true });
    // A slow racer can create a number that has been used and cleared away since it listed the folder.
    return lock.held ? lock : undefined;
  }

  /** The id of the process that holds it. */
  static holder(path: string): number | undefined {
    const file = `${path}-${Math.max(0, ...numbersOf(path))}`;
    return isHeld(file) ? readJson<Holder>(file)?.pid : undefined;
  }

  /** False once it is released, or another process has taken over. */
  get held(): boolean {
    if (this.#isReleased || Math.max(...numbersOf(this.#path)) !== this.#number) return false;
    return readJson<Holder>(this.#file)?.token === this.#token;
  }

  /** False once it is lost. */
  renew(): boolean {
    if (!this.held) return false;
    replaceFile(this.#file, this.#describe());
    return true;
  }

  /** The file stays, so that its number is not used again. Zeroing its time works on a full disk too. */
  release(): void {
    if (this.held) utimesSync(this.#file, 0, 0);
    this.#isReleased = true;
  }

  get #file(): string {
    return `${this.#path}-${this.#number}`;
  }

  #describe(): string {
    const own = { token: this.#token, expiresMs: this.#expiresMs, renewedAt: monotonicMs() };
    return JSON.stringify({ ...markProcess(process.pid), ...own } satisfies Holder);
  }
}

function numbersOf(path: string): number[] {
  return numbersIn(dirname(path), `${basename(path)}-`);
}

function isHeld(file: string): boolean {
  const writtenAt = statOf(file)?.mtimeMs;
  if (!writtenAt) return false;
  const fileAge = Math.abs(Date.now() - writtenAt);
  const holder = readJson<ProcessMark & Partial<Holder>>(file);
  if (!holder) return fileAge < EMPTY_FILE_MS;
  const { renewedAt, expiresMs = UNSEEN_HOLDER_MS } = holder;
  const running = isRunning(holder);
  if (running === false) return false;
  if (running && renewedAt !== undefined) return Math.abs(monotonicMs() - renewedAt) < expiresMs;
  // Another container's monotonic clock need not be ours.
  return fileAge < Math.min(expiresMs, UNSEEN_HOLDER_MS);
}

function monotonicMs(): number {
  return Number(process.hrtime.bigint() / 1_000_000n);
}
