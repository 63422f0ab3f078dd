import { quietly } from "../errors.ts";
import { appendOnce, randomToken, readJson, readRange, replaceFile, statOf } from "../store/files.ts";
import type { Position } from "../store/position.ts";

/** Something for the session that is not an insight. It rides on the next hook, once per key. */
export interface Note {
  readonly key: string;
  /** For the model, as is: quote any session's words first. */
  readonly context?: string | undefined;
  /** For the user. */
  readonly notice?: string | undefined;
}

/** One line of the journal. It holds ids, keys and paths, but no insight's text and no prompt. */
export interface Mark {
  /**
   * `files`: more may have been left out about files that were covered. `context`: also, what was shown is no longer in
   * the model's context. `all`: nor is any summary of it.
   */
  readonly forget?: "files" | "context" | "all" | undefined;
  readonly position?: Position | undefined;
  /** Keys of entries that are no longer news, and `withdrawnToken`s. */
  readonly passed?: readonly string[] | undefined;
  /** Ids of insights given in full, and of those only named. */
  readonly shown?: readonly string[] | undefined;
  readonly named?: readonly string[] | undefined;
  /** It has read the whole file, so it may believe any insight. */
  readonly hasReadAll?: boolean | undefined;
  /** Files whose insights have all been given. */
  readonly covered?: readonly string[] | undefined;
  readonly read?: readonly string[] | undefined;
  readonly edited?: readonly string[] | undefined;
  readonly post?: readonly Note[] | undefined;
  /** Keys of notes given, and of entries that the user has had a notice of. */
  readonly told?: readonly string[] | undefined;
  /** Small values that must outlast the process. */
  readonly memo?: Readonly<Record<string, unknown>> | undefined;
}

interface Line extends Mark {
  readonly turn?: number;
  readonly token?: string;
}

const SUMMARY = ".summary";
const MARKED = ["passed", "covered", "read", "edited", "told"] as const;
const SETS = [...MARKED, "shown", "received", "believed"] as const;

/** What the journal's first `offset` bytes come to. */
interface Summary extends Pick<Journal, "position" | "hasReadAll" | "memo"> {
  readonly offset: number;
  readonly turn: number;
  readonly sets: string[][];
  readonly inbox: Note[];
}

/** A process that has to replay more than this leaves a summary, so that hooks do not slow down as a session goes on. */
const MOST_REPLAYED_BYTES = 8 * 1024;

/**
 * What one reader, a session or a subagent, has been given and has done. Its server, spawned hooks and shell commands
 * all append here and replay each other's lines, so a kill or a full disk costs at most the line being written.
 */
export class Journal {
  position: Position | undefined;
  readonly passed = new Set<string>();
  readonly shown = new Set<string>();
  /** Ids that were ever given in full, and ids that the reader may believe, having seen at least the title. */
  readonly received = new Set<string>();
  readonly believed = new Set<string>();
  hasReadAll = false;
  readonly covered = new Set<string>();
  /** Paths from the top of the checkout, in the order first touched. */
  readonly read = new Set<string>();
  readonly edited = new Set<string>();
  readonly inbox = new Map<string, Note>();
  readonly told = new Set<string>();
  readonly memo: Record<string, unknown> = {};

  readonly path: string;
  #offset = 0;
  #turn = 0;
  #ownToken = "";
  #hasWon = false;
  #hasStarted = false;

  constructor(path: string) {
    this.path = path;
  }

  /** Takes in what any process has added. */
  refresh(): this {
    const size = statOf(this.path)?.size ?? 0;
    if (size < this.#offset) this.#offset = this.#turn = 0;
    const isLong = !this.#hasStarted && size > MOST_REPLAYED_BYTES;
    this.#hasStarted = true;
    if (isLong) quietly(() => this.#takeSummary(size));
    const from = this.#offset;
    if (size > from) this.#replay(readRange(this.path, from, size));
    if (isLong && size - from > MOST_REPLAYED_BYTES) quietly(() => this.#leaveSummary());
    return this;
  }

  add(mark: Mark): void {
    // The first line break closes any torn line before this one.
    const json = JSON.stringify(mark);
    const line = Buffer.from(`\n${json}\n`);
    const size = appendOnce(this.path, line, this.#offset);
    if (size !== this.#offset + line.length) return void this.refresh();
    // No other process has added anything, so there is no need to read it back.
    this.#offset = size;
    this.#hasStarted = true;
    this.#apply(JSON.parse(json));
  }

  /** Records a delivery, unless another process has made one since the last refresh. Only the winner may deliver. */
  commit(mark: Mark): boolean {
    this.#ownToken = randomToken();
    this.#hasWon = false;
    const line: Line = { ...mark, turn: this.#turn, token: this.#ownToken };
    this.add(line);
    return this.#hasWon;
  }

  mayBelieve(id: string): boolean {
    return this.hasReadAll || this.believed.has(id);
  }

  /** Queues a note, unless one with its key was ever queued. */
  post(note: Note): void {
    if (!this.refresh().told.has(note.key) && !this.inbox.has(note.key)) this.add({ post: [note] });
  }

  #replay(bytes: Buffer): void {
    const end = bytes.lastIndexOf(10) + 1;
    this.#offset += end;
    for (const line of bytes.toString("utf8", 0, end).split("\n")) {
      try {
        if (line) this.#apply(JSON.parse(line));
      } catch {
        // A torn line was never acknowledged.
      }
    }
  }

  #takeSummary(size: number): void {
    const summary = readJson<Summary>(this.path + SUMMARY);
    if (!summary || !(summary.offset <= size) || summary.sets.length !== SETS.length) return;
    const { offset, turn, sets, inbox, ...rest } = summary;
    for (const [at, field] of SETS.entries()) addAll(this[field], sets[at] ?? []);
    this.#apply({ ...rest, post: inbox });
    [this.#offset, this.#turn] = [offset, turn];
  }

  #leaveSummary(): void {
    const { position, hasReadAll, memo } = this;
    const [sets, inbox] = [SETS.map((field) => [...this[field]]), [...this.inbox.values()]];
    // A purge must be able to blank a note's words, so they stay in the journal alone.
    if (inbox.some((note) => note.context || note.notice)) return;
    const summary: Summary = { offset: this.#offset, turn: this.#turn, sets, inbox, position, hasReadAll, memo };
    replaceFile(this.path + SUMMARY, JSON.stringify(summary));
  }

  #apply(line: Line): void {
    if (line.turn !== undefined) {
      if (line.turn < this.#turn) return;
      this.#turn = line.turn + 1;
      this.#hasWon ||= line.token === this.#ownToken;
    }
    if (line.forget) this.covered.clear();
    if (line.forget && line.forget !== "files") this.shown.clear();
    this.hasReadAll = line.hasReadAll ?? (this.hasReadAll && line.forget !== "all");
    if (line.forget === "all") for (const set of [this.believed, this.read]) set.clear();
    this.position = line.position ?? this.position;
    if (line.shown) for (const set of [this.shown, this.received, this.believed]) addAll(set, line.shown);
    if (line.named) addAll(this.believed, line.named);
    for (const field of MARKED) if (line[field]) addAll(this[field], line[field]);
    if (line.post) for (const note of line.post) if (!this.told.has(note.key)) this.inbox.set(note.key, note);
    if (line.told) for (const key of line.told) this.inbox.delete(key);
    Object.assign(this.memo, line.memo);
  }
}

function addAll(set: Set<string>, values: readonly string[]): void {
  for (const value of values) set.add(value);
}
