import type { Stats } from "node:fs";
import { logError, tryOrLog } from "../store/error-log.ts";
import { appendOnce, randomToken, readRange, statOf } from "../store/files.ts";
import type { Place } from "../store/place.ts";
import { readSummary, saveSummary } from "./journal-summary.ts";

/** One feature's state for a session. The feature declares it, and is the only one to change it. */
export interface StateKind<State, Change> {
  /** Names its file in the session's folder. */
  readonly name: string;
  /** Each subagent has one of its own. Otherwise subagents share their parent's. */
  readonly isPerAgent?: boolean;
  /** Only a subagent with a worktree of its own has one of its own. */
  readonly isPerWorker?: boolean;
  /** It changes at most steps, so its state is also stored whole. Not for text that a purge must remove. */
  readonly hasSummary?: boolean;
  initial(): State;
  apply(state: State, change: Change): void;
}

/** State that is a few plain fields, where a change replaces those that it names. */
export function plainState<State extends object>(name: string, initial: State): StateKind<State, Partial<State>> {
  return { name, initial: () => ({ ...initial }), apply: (state, change) => void Object.assign(state, change) };
}

/** For state about the work in a checkout. */
export function perWorker<State, Change>(kind: StateKind<State, Change>): StateKind<State, Change> {
  return { ...kind, isPerWorker: true };
}

const SUMMARY_EVERY_BYTES = 16 * 1024;

/** A change, and for a `commit` the version that it builds on and who made it. */
type Line<Change> = [change: Change, version?: number, token?: string];

/**
 * Stores one kind of state as a file of changes. A session's server, its spawned hooks and its shell commands all
 * append there and replay each other's lines, so they need no lock, and a kill costs at most the line being written.
 */
export class Journal<State, Change> {
  readonly path: string;
  readonly #kind: StateKind<State, Change>;
  readonly #place: Place | undefined;
  #state: State;
  #file = { inode: 0, identity: "", offset: 0 };
  #summarized = 0;
  #version = 0;
  #committing: { readonly token: string; hasWon: boolean } | undefined;

  constructor(path: string, kind: StateKind<State, Change>, place?: Place) {
    this.path = path;
    this.#kind = kind;
    this.#place = place;
    this.#state = kind.initial();
  }

  /** The state with all that any process has added. Costs one `stat` when there is nothing new. */
  read(): Readonly<State> {
    const stat = statOf(this.path);
    const { ino = 0, size = 0 } = stat ?? {};
    if (ino !== this.#file.inode || size < this.#file.offset) this.#open(stat);
    if (size > this.#file.offset) this.#replay(readRange(this.path, this.#file.offset, size));
    return this.#state;
  }

  /** How many commits the state holds. */
  get version(): number {
    this.read();
    return this.#version;
  }

  add(change: Change): void {
    this.#append([change]);
  }

  /** Adds a change unless another was committed since `version`. Of several processes that try, exactly one gets true. */
  commit(change: Change, version: number): boolean {
    const committing = { token: randomToken(), hasWon: false };
    this.#committing = committing;
    this.#append([change, version, committing.token]);
    return committing.hasWon;
  }

  #open(stat: Stats | undefined): void {
    const isLong = this.#kind.hasSummary && stat && stat.size > SUMMARY_EVERY_BYTES;
    const stored = isLong ? readSummary(this.path, identityOf(stat), this.#kind.initial()) : undefined;
    const summary = stored && stored.offset <= (stat?.size ?? 0) ? stored : undefined;
    this.#state = summary?.state ?? this.#kind.initial();
    this.#version = summary?.version ?? 0;
    this.#summarized = summary?.offset ?? 0;
    this.#file = { inode: stat?.ino ?? 0, identity: identityOf(stat), offset: this.#summarized };
  }

  #append(line: Line<Change>): void {
    // The first line break closes a line that a killed process left open.
    appendOnce(this.path, `\n${JSON.stringify(line)}\n`);
    const state = this.read();
    const { identity: file, offset } = this.#file;
    // Ever less often, so that all summaries together cost no more than a multiple of the journal.
    if (!this.#kind.hasSummary || offset - this.#summarized <= Math.max(SUMMARY_EVERY_BYTES, offset / 16)) return;
    this.#summarized = offset;
    const summary = { file, offset, version: this.#version, state };
    tryOrLog(this.#place, `sum up ${this.path}`, () => saveSummary(this.path, summary));
  }

  #replay(bytes: Buffer): void {
    const end = bytes.lastIndexOf(10) + 1;
    this.#file.offset += end;
    for (const line of bytes.toString("utf8", 0, end).split("\n")) {
      try {
        if (line) this.#apply(JSON.parse(line));
      } catch (error) {
        // A line that a kill cut short is no error: its change was never acknowledged.
        if (!(error instanceof SyntaxError)) logError(this.#place, `read ${this.path}`, error);
      }
    }
  }

  #apply([change, version, token]: Line<Change>): void {
    if (version !== undefined) {
      if (version < this.#version) return;
      this.#version = version + 1;
      if (this.#committing && token === this.#committing.token) this.#committing.hasWon = true;
    }
    this.#kind.apply(this.#state, change);
  }
}

function identityOf(stat: Stats | undefined): string {
  return `${stat?.ino}:${stat?.birthtimeMs}`;
}

export function addAll<T>(set: Set<T>, values: readonly T[] = []): void {
  for (const value of values) set.add(value);
}

export function deleteAll<T>(from: Set<T> | Map<T, unknown>, keys: readonly T[] = []): void {
  for (const key of keys) from.delete(key);
}
