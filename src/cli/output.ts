import { fstatSync, writeSync } from "node:fs";
import { isatty } from "node:tty";
import { styleText } from "node:util";
import { hasCode } from "../errors.ts";
import { harmless } from "../format/harmless.ts";

/** An agent's commands write to pipes, and so need not load Node's streams to find that out. */
export function isTerminal(descriptor: number): boolean {
  return (process.platform === "win32" || fstatSync(descriptor).isCharacterDevice()) && isatty(descriptor);
}

const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
export const hasColor = !NO_COLOR && (FORCE_COLOR ? FORCE_COLOR !== "0" : isTerminal(1) && TERM !== "dumb");

const STYLES = ["bold", "dim", "red", "green", "yellow", "blue", "magenta", "cyan"] as const;

export const color = Object.fromEntries(
  STYLES.map((style) => [
    style,
    (text: string | number) => (hasColor ? styleText(style, `${text}`, { validateStream: false }) : `${text}`),
  ]),
) as Record<(typeof STYLES)[number], (text: string | number) => string>;

const ITEMS_PER_WRITE = 1000;
const CHARACTERS_PER_WRITE = 50_000;
const LONG_LIST = 100;

/** Prints a line. Pass sessions' words through `harmless` or `oneLine` first. */
export function print(text: string): void {
  if (text !== "") write(1, `${text}\n`);
}

/** The value as JSON, or else the text for people. */
export function output(options: { json?: boolean | undefined }, value: unknown, text: () => string): void {
  if (options.json) printJson(value);
  else print(text());
}

function printJson(value: unknown): void {
  let held = "";
  for (const piece of jsonPieces(value)) {
    held += piece;
    if (held.length < CHARACTERS_PER_WRITE) continue;
    write(1, held);
    held = "";
  }
  write(1, `${held}\n`);
}

function hasLongList(value: unknown): value is object {
  if (typeof value !== "object" || value === null) return false;
  return (Array.isArray(value) && value.length > LONG_LIST) || Object.values(value).some(hasLongList);
}

/** A long list goes item by item, since its text may take several times the memory of the list. */
function* jsonPieces(value: unknown): Generator<string> {
  if (!hasLongList(value)) return yield jsonOf(value ?? null);
  const isList = Array.isArray(value);
  const keys = isList ? [] : Object.keys(value).filter((key) => value[key as keyof object] !== undefined);
  const items: unknown[] = isList ? value : keys.map((key) => value[key as keyof object]);
  yield isList ? "[" : "{";
  for (const [index, item] of items.entries()) {
    yield (index > 0 ? "," : "") + (isList ? "" : `${jsonOf(keys[index])}:`);
    yield* jsonPieces(item);
  }
  yield isList ? "]" : "}";
}

/** Prints what `output` would for an object that starts with a long list, without holding the whole text. */
export class ListOutput<T> {
  readonly #json: boolean;
  readonly #style: { key: string; text: (item: T) => string; separator: string };
  #count = 0;

  constructor(options: { json?: boolean | undefined }, key: string, text: (item: T) => string, separator: string) {
    this.#json = options.json === true;
    this.#style = this.#json ? { key, text: jsonOf, separator: "," } : { key, text, separator };
  }

  add(items: readonly T[]): void {
    const { key, text, separator } = this.#style;
    for (let at = 0; at < items.length; at += ITEMS_PER_WRITE) {
      const batch = items.slice(at, at + ITEMS_PER_WRITE);
      const lead = this.#count > 0 ? separator : this.#json ? `{"${key}":[` : "";
      write(1, lead + batch.map((item) => text(item)).join(separator));
      this.#count += batch.length;
    }
  }

  /** `rest` has the object's other keys, at least one. `none` is the text for an empty list. */
  end(rest: object, none: string): void {
    if (this.#count === 0) print(this.#json ? jsonOf({ [this.#style.key]: [], ...rest }) : none);
    else write(1, this.#json ? `],${jsonOf(rest).slice(1)}\n` : "\n");
  }
}

/** One line, with characters that a terminal would act on as escapes. */
function jsonOf(value: unknown): string {
  const asEscapes = (text: string): string =>
    text.replace(/[\s\S]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
  return JSON.stringify(value).replace(
    /[\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]|\udb40[\udc00-\udc7f]/g,
    asEscapes,
  );
}

export function warn(text: string): void {
  remark(`khala: ${text}`);
}

export function warnOfRedacted(kinds: readonly string[]): void {
  if (kinds.length > 0) warn(`A secret was redacted before writing (${kinds.join(", ")}).`);
}

/** A line for the person, apart from the output. */
export function remark(text: string): void {
  write(2, `${harmless(text)}\n`);
}

/** Descriptors that are written through Node's streams: terminals, and pipes that were found full. */
const streaming = new Set([1, 2].filter((descriptor) => process.platform === "win32" || isTerminal(descriptor)));

/** Writes at once where it can, so that a full disk is an error in the command that printed. */
function write(descriptor: 1 | 2, text: string): void {
  const stream = (): NodeJS.WriteStream => (descriptor === 1 ? process.stdout : process.stderr);
  let bytes = Buffer.from(text);
  try {
    while (!streaming.has(descriptor) && bytes.length > 0) bytes = bytes.subarray(writeSync(descriptor, bytes));
  } catch (error) {
    // The reader has had enough, as `head` does.
    if (hasCode(error, "EPIPE")) process.exit();
    if (!hasCode(error, "EAGAIN")) throw error;
    streaming.add(descriptor);
    stream().on("error", (cause) => process.exit(hasCode(cause, "EPIPE") ? undefined : 1));
  }
  if (streaming.has(descriptor)) stream().write(bytes);
}
