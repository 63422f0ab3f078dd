import { KhalaError } from "../errors.ts";
import type { Entry } from "../format/entries.ts";
import { isAmong } from "../format/sameness.ts";
import { noteClockOffsets } from "../sessions/remote-clocks.ts";
import { append } from "../store/append.ts";
import type { Log } from "../store/log.ts";
import type { Position } from "../store/position.ts";
import type { Project } from "../store/project.ts";
import {
  type Envelope,
  FILES,
  type FileName,
  openEnvelope,
  RETIRED,
  RETIRED_NOTICE,
  type Received,
  toRecord,
} from "./envelope.ts";
import { ledgerFile } from "./folder.ts";
import { Keyring, nonceOf } from "./keyring.ts";
import { Ledger, type SlotRecord } from "./ledger.ts";
import { Purges } from "./purges.ts";
import type { Delivered, Stored, Upload } from "./server-stream.ts";
import { machineName, type Settings } from "./settings.ts";

export interface Outgoing extends Upload {
  readonly key: string;
}

interface Tracked {
  readonly log: Log<Entry>;
  position?: Position;
  readonly keys: Set<string>;
  readonly wordsKeys: Set<string>;
  /** In file order. */
  readonly unsent: Map<string, Entry>;
  readonly unsendable: Set<string>;
}

/** Compares a clone's two files with what it has read from the server, to know what each side lacks. */
export class Replica {
  readonly keyring: Keyring;
  readonly ledger: Ledger;
  readonly purges: Purges;
  readonly machine: string;
  readonly #project: Project;
  readonly #files: Record<FileName, Tracked>;

  constructor(project: Project, settings: Settings) {
    const track = (log: Log<Entry>): Tracked => ({
      log,
      keys: new Set(),
      wordsKeys: new Set(),
      unsent: new Map(),
      unsendable: new Set(),
    });
    this.#project = project;
    this.#files = { insights: track(project.insights), stream: track(project.stream) };
    this.keyring = new Keyring(settings.key);
    this.ledger = new Ledger(ledgerFile(project.place, settings.enrolment));
    this.purges = new Purges(project, this.ledger);
    this.machine = machineName(project.place, settings);
  }

  /** Entries and purges that the server does not have yet. */
  get backlog(): number {
    return this.#files.insights.unsent.size + this.#files.stream.unsent.size + this.purges.unsent.size;
  }

  /** Entries that no other machine would accept. Known only once they were due to be sent. */
  get unsendable(): number {
    return this.#files.insights.unsendable.size + this.#files.stream.unsendable.size;
  }

  get isRetired(): boolean {
    return this.ledger.hasSeen(RETIRED);
  }

  requireCurrentKey(): void {
    if (this.isRetired) throw new KhalaError("sync-failed", RETIRED_NOTICE);
  }

  /** Takes note of what anyone has written to the files. */
  refresh(): void {
    const isChanged = this.purges.refresh();
    for (const file of Object.values(this.#files)) {
      if (isChanged) this.#dropSettled(file, file.unsent.keys());
      const { entries, position, whole } = file.log.since(file.position);
      file.position = position;
      if (whole) for (const known of [file.keys, file.wordsKeys, file.unsent, file.unsendable]) known.clear();
      for (const entry of entries) {
        if (file.keys.has(entry.key)) continue;
        file.keys.add(entry.key);
        file.wordsKeys.add(entry.wordsKey);
        if (!this.#isSettled(entry)) file.unsent.set(entry.key, entry);
      }
    }
  }

  /** For a server that has lost something: all of it is read again, and whatever it lacks is sent again. */
  startOver(): void {
    this.ledger.startOver();
    this.#reconsiderAll();
  }

  /** The next messages to send, purges first. */
  outgoing(most: number, skip: ReadonlySet<string>): Outgoing[] {
    const batch = [...this.purges.unsent]
      .filter((key) => !skip.has(key))
      .slice(0, most)
      .map((key) => this.#seal(key, { kind: "tombstone", key }));
    const taken = new Set(skip);
    for (const kind of FILES) {
      const { log, unsent, unsendable } = this.#files[kind];
      for (const [key, entry] of unsent) {
        if (batch.length >= most) return batch;
        // An entry goes into the slot for its words, unless that holds one already which differs from it only in signs.
        const slotKey = this.ledger.contentFor(entry.wordsKey) === "entry" ? key : entry.wordsKey;
        if (taken.has(slotKey)) continue;
        const record = toRecord(log.format, entry, this.machine);
        if (record) {
          taken.add(slotKey);
          batch.push(this.#seal(slotKey, { kind, record, sent: { machine: this.machine, at: Date.now() } }));
        } else if (unsent.delete(key)) unsendable.add(key);
      }
    }
    return batch;
  }

  /** Stores what is new among the messages. Returns each one's key, or its slot if it was dropped. */
  receive(batch: readonly Delivered[]): string[] {
    const opened = batch.map((message) => openEnvelope(this.keyring, message));
    this.#noteClocks(batch, opened);
    this.purges.receive(opened.flatMap((received) => (received?.kind === "tombstone" ? received.key : [])));
    this.refresh();
    for (const kind of FILES) {
      const { log, keys, wordsKeys } = this.#files[kind];
      // An entry that the ledger knows but the file lacks was deleted here by hand, and is not brought back.
      const isKnown = (entry: Entry, slotKey: string): boolean =>
        isAmong(keys, entry) ||
        wordsKeys.has(entry.key) ||
        isAmong(this.purges.keys, entry) ||
        this.ledger.hasSeenEntry(entry.key) ||
        this.ledger.hasSeenEntry(slotKey);
      const fresh = new Map<string, Entry>();
      for (const received of opened)
        if (received?.kind === kind && !isKnown(received.entry, received.key))
          fresh.set(received.entry.key, received.entry);
      if (fresh.size > 0) append(this.#project, log, [...fresh.values()]);
    }
    // The files come first. After a kill in between, the same messages come again and are found there.
    this.#record(batch, opened);
    return batch.map(({ slot }, index) => opened[index]?.key ?? slot);
  }

  /** The sender may be offline by now, so its entries tell its clock as well as its announcements do. */
  #noteClocks(batch: readonly Delivered[], opened: readonly (Received | undefined)[]): void {
    const offsets = new Map<string, number>();
    for (const [index, { storedAt }] of batch.entries()) {
      const received = opened[index];
      const sent = received && "sent" in received ? received.sent : undefined;
      if (sent && sent.machine !== this.machine) offsets.set(sent.machine, sent.at - storedAt);
    }
    noteClockOffsets(this.#project.place, offsets);
  }

  #record(batch: readonly Stored[], opened: readonly (Received | undefined)[]): void {
    const sightings = batch.map(({ slot, seq }, index): SlotRecord => {
      const received = opened[index];
      if (!received) return [slot, seq];
      if (!("entry" in received)) return [slot, "tombstone", received.key];
      const { key, wordsKey } = received.entry;
      return received.key === wordsKey ? [slot, "entry", wordsKey, key] : [slot, "entry", key, key, wordsKey];
    });
    const seen = sightings.map(([slot, _content, key, entryKey, wordsKey]) => ({ slot, key, entryKey, wordsKey }));
    const wasOverwritten = seen.some(({ slot, key }) => !key && typeof this.ledger.slots.get(slot) === "string");
    const last = batch.at(-1) as Stored;
    this.ledger.record({ sightings, cursor: { seq: last.seq, mark: nonceOf(last.data) } });
    // A tombstone, or a redacted copy of an earlier release, names an entry by its words alone.
    const isByWords = seen.some(({ key, entryKey, wordsKey }) => key && !wordsKey && (entryKey ?? key) === key);
    for (const file of Object.values(this.#files)) {
      this.#dropSettled(file, isByWords ? file.unsent.keys() : seen.flatMap(({ entryKey }) => entryKey ?? []));
    }
    for (const { key, wordsKey = key } of seen) if (wordsKey) this.purges.reconsider(wordsKey);
    if (wasOverwritten) this.#reconsiderAll();
  }

  #isSettled(entry: Entry): boolean {
    return isAmong(this.purges.keys, entry) || this.ledger.holds(entry);
  }

  #dropSettled({ unsent }: Tracked, keys: Iterable<string>): void {
    for (const key of keys) {
      const entry = unsent.get(key);
      if (entry && this.#isSettled(entry)) unsent.delete(key);
    }
  }

  #reconsiderAll(): void {
    for (const file of Object.values(this.#files)) file.position = undefined;
    for (const key of this.purges.keys) this.purges.reconsider(key);
    this.refresh();
  }

  #seal(key: string, envelope: Envelope): Outgoing {
    const slot = this.keyring.slot(key);
    const content = this.ledger.slots.get(slot);
    const over = envelope.kind === "tombstone" ? "anything" : typeof content === "number" ? content : 0;
    return { key, slot, data: this.keyring.seal(slot, envelope), over };
  }
}
