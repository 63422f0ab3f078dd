/** What the records of both files have in common. */
export interface Entry {
  /** The stored id, or a stable one made from the content. */
  readonly id: string;
  /**
   * What "the same entry" means to a reader: a short hash of `wordsKey` and the text with its signs. Formatters and
   * line ends keep it; an edit does not, even of `>` to `<`. Computed on first use.
   */
  readonly key: string;
  /**
   * A short hash of the stored id, if any, and the letters and digits of the time, session and text. Derived ids,
   * purged lists and a sync server's subjects are made from it, so it must never change.
   */
  readonly wordsKey: string;
  readonly session: string;
  /** The time as written: `t` in the stream, the text between the brackets in a heading. */
  readonly time: string;
  /** ISO 8601, or null where the record has no usable date. */
  readonly at: string | null;
  /** Every stored key besides the time, session and text, unknown ones included. Empty for most entries by hand. */
  readonly meta: Readonly<Record<string, unknown>>;
  /** `meta.id`, mostly without parsing the rest. */
  readonly storedId: unknown;
  /** All its fields as one text, made without parsing or hashing. Entries with the same one have the same key. */
  readonly verbatim: string;
  /** False only if no key or string in `meta` can match, which is found without parsing it. Not for global patterns. */
  metaMayMatch(pattern: RegExp): boolean;
}

export interface StreamEntry extends Entry {
  readonly message: string;
}

export interface InsightEntry extends Entry {
  readonly title: string;
  readonly body: string;
  readonly branch: string | null;
  /** The stored paths, not those that the text merely names. */
  readonly paths: readonly string[];
  readonly replaces: readonly string[];
  readonly retracts: readonly string[];
  /** Takes a `key` that was worked out before from the same text. */
  adoptKey(key: string): void;
}

/** The bytes that an entry takes up, its separator included, counted from the start of the parsed input. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

/** Earlier versions took a fragment for an entry, so backups and other machines may hold it as one. */
type Fragment<T extends Entry> = T & Span & { readonly wholeId: string };

export interface Unreadable {
  /** Counted from 1, from the start of the parsed input. */
  readonly line: number;
  readonly reason: string;
}

export interface Scan<T extends Entry> {
  readonly entries: (T & Span)[];
  readonly unreadable: Unreadable[];
  /** What a killed write left of entries that were written again. They are not among `entries`. */
  readonly fragments?: Fragment<T>[];
  /**
   * The last record, when nothing closes it and its writer may not be done. It is not among `entries`. `entry` is its
   * reading so far, if it has one, and `looksWhole` says that it has a body and stops at a line's or sentence's end.
   */
  readonly unfinished?: { readonly line: number; readonly entry?: T & Span; readonly looksWhole: boolean };
  /**
   * Where the last record, finished or not, starts. Whatever is appended later, parsing from here on gives the same
   * entries as parsing the whole input does for that part.
   */
  readonly resume: number;
}

/** One of the two file formats. */
export interface Format<T extends Entry> {
  parse(bytes: Buffer): Scan<T>;
  /** Where the nearest record starts at or before `offset`, or 0. Lets a reader parse a slice of a large file. */
  recordStart(bytes: Buffer, offset: number): number;
  /**
   * The text to append in one write. It is safe after any tail, and any entry reads back with the same key and id.
   * No part of it reads as an entry if it is a copy, or with `mayBeCut`.
   */
  serialize(entry: T, options?: { readonly mayBeCut: boolean }): string;
  /** The entry with secrets redacted in every field. It keeps its key and id, and is the same object when clean. */
  redact(entry: T): T;
}
