import type { Entry, InsightEntry, Span, StreamEntry } from "./entries.ts";
import { exactKeyOf, idFromKey, isId, isKey, keyOf, unformatted } from "./identity.ts";
import { redactJson } from "./secrets.ts";
import { bodyWithSigns, titleWithSigns } from "./signs.ts";
import { toIso } from "./time.ts";

export type Meta = Readonly<Record<string, unknown>>;

export const NO_META: Meta = Object.freeze({});
const NONE: readonly string[] = Object.freeze([]);
const HASH_KEYS = ["sourceKey", "sourceExactKey", "editsKey"];
const MAX_DEPTH = 32;
/** JSON as Khala writes it, which is sure to parse and to have that id. */
const ID_FIRST = /^\{"id":"[a-z\d]{8}"(?:,"(?!id")\w+":(?:"[ !#-[\]-~]*"|\["[ !#-[\]-~]*"(?:,"[ !#-[\]-~]*")*\]))*\}$/;
/** Within such JSON, the time where no later key has the same name. */
const LAST_AT = /,"at":"([^"]*)"(?!.*"at":)/;

function isShallow(value: unknown, depth: number): boolean {
  if (typeof value !== "object" || value === null) return true;
  return depth < MAX_DEPTH && Object.values(value).every((item) => isShallow(item, depth + 1));
}

/** The object that JSON text holds, if any. Values nested deeply enough to overflow a later walk are dropped. */
export function parseObject(json: string): Record<string, unknown> | undefined {
  try {
    const value = JSON.parse(json);
    if (typeof value !== "object" || value === null || Array.isArray(value)) return undefined;
    return json.length < 512 ? value : Object.fromEntries(Object.entries(value).filter(([, v]) => isShallow(v, 0)));
  } catch {
    return undefined;
  }
}

function listOf(value: unknown, accepts: (item: unknown) => item is string): readonly string[] {
  if (value === undefined) return NONE;
  const items: unknown[] = Array.isArray(value) ? value : [value];
  return items.every(accepts) ? items : items.filter(accepts);
}

function isText(value: unknown): value is string {
  return typeof value === "string" && value !== "";
}

/** A large file has many entries and few are looked at, so whatever takes work is a getter. Do not spread one: that loses them. */
abstract class LazyRecord implements Entry, Span {
  declare readonly time: string;
  declare readonly session: string;
  declare start: number;
  declare end: number;
  #meta: Meta | string;
  #key: string | undefined;
  #wordsKey: string | undefined;
  #redacted: Entry | undefined;

  /** `meta` may be JSON text, which is parsed on first use. */
  constructor(time: string, session: string, meta: Meta | string) {
    this.time = time;
    this.session = session.trim() || session;
    this.start = 0;
    this.end = 0;
    this.#meta = meta;
  }

  protected abstract get text(): string;
  protected abstract get wording(): string[];
  protected abstract get wordingWithSigns(): string[];

  get meta(): Meta {
    if (typeof this.#meta === "string") this.#meta = parseObject(this.#meta) ?? NO_META;
    return this.#meta;
  }

  get storedId(): unknown {
    return typeof this.#meta === "string" && ID_FIRST.test(this.#meta) ? this.#meta.slice(7, 15) : this.meta.id;
  }

  get verbatim(): string {
    const meta = typeof this.#meta === "string" ? this.#meta : JSON.stringify(this.#meta);
    return `${this.time}\0${this.session}\0${this.text}\0${meta}`;
  }

  metaMayMatch(pattern: RegExp): boolean {
    return typeof this.#meta !== "string" || pattern.test(this.#meta) || this.#meta.includes("\\");
  }

  get key(): string {
    if (this.#key !== undefined) return this.#key;
    const { sourceKey, sourceExactKey } = this.meta;
    // A redacted copy from before keys heeded signs has only the `wordsKey` of its source.
    if (isKey(sourceKey)) this.#key = isKey(sourceExactKey) ? sourceExactKey : sourceKey;
    else this.#key = exactKeyOf([this.wordsKey, ...this.wordingWithSigns]);
    return this.#key;
  }

  adoptKey(key: string): void {
    this.#key ??= key;
  }

  get wordsKey(): string {
    if (this.#wordsKey !== undefined) return this.#wordsKey;
    const { id, sourceKey } = this.meta;
    this.#wordsKey = isKey(sourceKey)
      ? sourceKey
      : keyOf([isId(id) ? id : "", this.time, this.session, ...this.wording]);
    return this.#wordsKey;
  }

  get id(): string {
    const id = this.storedId;
    return isId(id) ? id : idFromKey(this.wordsKey);
  }

  get at(): string | null {
    const written = typeof this.#meta === "string" && ID_FIRST.test(this.#meta) && LAST_AT.exec(this.#meta);
    return toIso(written ? written[1] : this.meta.at) ?? toIso(this.time);
  }

  get redacted(): Entry {
    this.#redacted ??= withoutSecrets(this);
    return this.#redacted;
  }

  /** For a record that was made of redacted parts. */
  knownClean(): this {
    this.#redacted = this;
    return this;
  }

  spanning(start: number, end: number): this {
    this.start = start;
    this.end = end;
    return this;
  }
}

export class StreamRecord extends LazyRecord implements StreamEntry {
  declare readonly message: string;

  constructor(time: string, session: string, message: string, meta: Meta | string) {
    super(time, session, meta);
    this.message = message;
  }

  protected get text(): string {
    return this.message;
  }

  protected get wording(): string[] {
    return [this.message];
  }

  protected get wordingWithSigns(): string[] {
    return [this.message.replace(/\s+/g, " ").trim().normalize("NFC")];
  }
}

export class InsightRecord extends LazyRecord implements InsightEntry {
  declare readonly title: string;
  declare readonly body: string;

  constructor(time: string, session: string, title: string, body: string, meta: Meta | string) {
    super(time, session, meta);
    this.title = title;
    this.body = body;
  }

  protected get text(): string {
    return `${this.title}\0${this.body}`;
  }

  protected get wording(): string[] {
    return [this.title, unformatted(this.body)];
  }

  protected get wordingWithSigns(): string[] {
    return [titleWithSigns(this.title), bodyWithSigns(this.body)];
  }

  get branch(): string | null {
    return isText(this.meta.branch) ? this.meta.branch : null;
  }

  get paths(): readonly string[] {
    return listOf(this.meta.paths, isText);
  }

  get replaces(): readonly string[] {
    return this.metaMayMatch(/replaces/) ? listOf(this.meta.replaces, isId) : NONE;
  }

  get retracts(): readonly string[] {
    return this.metaMayMatch(/retracts/) ? listOf(this.meta.retracts, isId) : NONE;
  }
}

/** A copy with other meta, and each text field passed through `change`. */
export function copyOf<T extends Entry>(entry: T, meta: Meta, change = (text: string): string => text): T {
  const source = entry as Entry as StreamEntry | InsightEntry;
  const [time, session] = [change(source.time), change(source.session)];
  const copy =
    "message" in source
      ? new StreamRecord(time, session, change(source.message), meta)
      : new InsightRecord(time, session, change(source.title), change(source.body), meta);
  const { start = 0, end = 0 } = entry as Partial<Span>;
  return copy.spanning(start, end) as Entry as T;
}

export function redactEntry<T extends Entry>(entry: T): T {
  return (entry as Entry as LazyRecord).redacted as T;
}

/** Redaction changes the wording, so the copy carries the keys of its source: stored anywhere, it is the same entry. */
function withoutSecrets<T extends Entry>(entry: T): T {
  const found = new Set<string>();
  const clean = <V>(value: V): V => redactJson(value, found);
  // These are hashes under names that end in "Key", which the redactor must not take for secrets.
  const hashes = Object.entries(entry.meta).filter(([name, value]) => HASH_KEYS.includes(name) && isKey(value));
  const source = entry as Entry as StreamEntry | InsightEntry;
  const texts = "message" in source ? [source.message] : [source.title, source.body];
  for (const text of [source.time, source.session, ...texts]) clean(text);
  const meta = clean(
    hashes.length > 0 ? { ...entry.meta, ...Object.fromEntries(hashes.map(([name]) => [name, null])) } : entry.meta,
  );
  if (found.size === 0) return entry;
  const identity = {
    ...(isId(entry.meta.id) && { id: entry.id }),
    sourceKey: entry.wordsKey,
    sourceExactKey: entry.key,
  };
  return copyOf(entry, { ...meta, ...Object.fromEntries(hashes), ...identity }, clean);
}
