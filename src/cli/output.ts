import { fstatSync, statSync, writeSync } from "node:fs";
import { devNull } from "node:os";
import { inspect } from "node:util";
import { hasCode } from "../errors.ts";
import { harmless } from "../format/harmless.ts";

// Touching `process.stdout` or loading `node:tty` costs more than most commands, so both are left to terminals.

const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
export const hasColor = !NO_COLOR && (FORCE_COLOR ? FORCE_COLOR !== "0" : isTerminal(1) && TERM !== "dumb");

const STYLES = ["bold", "dim", "red", "green", "yellow", "blue", "magenta", "cyan"] as const;

export const color = Object.fromEntries(
  STYLES.map((style) => {
    const [on, off] = inspect.colors[style] ?? [];
    return [style, (text: string | number) => (hasColor ? `\x1b[${on}m${text}\x1b[${off}m` : `${text}`)];
  }),
) as Record<(typeof STYLES)[number], (text: string | number) => string>;

export function isTerminal(descriptor: number): boolean {
  const stat = fstatSync(descriptor);
  if (!stat.isCharacterDevice()) return false;
  if (process.platform !== "win32" && stat.rdev === statSync(devNull).rdev) return false;
  return process.getBuiltinModule("node:tty").isatty(descriptor);
}

/** Prints a line. Pass sessions' words through `harmless` or `oneLine` first. */
export function print(text: string): void {
  if (text !== "") write(1, `${text}\n`);
}

/** The value as JSON, or else the text for people. */
export function output(options: { json?: boolean | undefined }, value: unknown, text: () => string): void {
  print(options.json ? jsonOf(value) : text());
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

const streaming = new Set([1, 2].filter((descriptor) => process.platform === "win32" || isTerminal(descriptor)));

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
    stream().on("error", () => process.exit());
  }
  if (streaming.has(descriptor)) stream().write(bytes);
}
