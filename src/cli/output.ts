import { fstatSync, writeSync } from "node:fs";
import picocolors from "picocolors";
import { hasCode } from "../errors.ts";
import { harmless } from "../format/harmless.ts";

const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
const wantsColor = FORCE_COLOR ? FORCE_COLOR !== "0" : isTerminal(1) && TERM !== "dumb";

export const color = picocolors.createColors(!NO_COLOR && wantsColor);

/** Loading `node:tty` or touching `process.stdout` costs more than most commands, so it is done only for a device. */
export function isTerminal(descriptor: number): boolean {
  return fstatSync(descriptor).isCharacterDevice() && process.getBuiltinModule("node:tty").isatty(descriptor);
}

/** Prints a line. Pass sessions' words through `harmless` or `oneLine` first. */
export function print(text: string): void {
  if (text !== "") write(`${text}\n`);
}

/** The value as JSON, or else the text for people. */
export function output(options: { json?: boolean | undefined }, value: unknown, text: () => string): void {
  print(options.json ? jsonOf(value) : text());
}

/** One line, with characters that a terminal would act on as escapes. */
export function jsonOf(value: unknown): string {
  const asEscapes = (text: string): string =>
    text.replace(/[\s\S]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
  return JSON.stringify(value).replace(
    /[\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]|\udb40[\udc00-\udc7f]/g,
    asEscapes,
  );
}

export function warn(text: string): void {
  process.stderr.write(`khala: ${harmless(text)}\n`);
}

let isStreaming = process.platform === "win32" || isTerminal(1);

function write(text: string): void {
  let bytes = Buffer.from(text);
  try {
    while (!isStreaming && bytes.length > 0) bytes = bytes.subarray(writeSync(1, bytes));
  } catch (error) {
    // The reader has had enough, as `head` does.
    if (hasCode(error, "EPIPE")) process.exit();
    if (!hasCode(error, "EAGAIN")) throw error;
    isStreaming = true;
    process.stdout.on("error", () => process.exit());
  }
  if (isStreaming) process.stdout.write(bytes);
}
