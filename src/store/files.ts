import {
  closeSync,
  constants,
  existsSync,
  fstatSync,
  lstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  readSync,
  renameSync,
  rmSync,
  type Stats,
  truncateSync,
  writeFileSync,
  writeSync,
} from "node:fs";
import { dirname } from "node:path";
import { hasCode } from "../errors.ts";

// A repository can ship a link or a pipe in place of any of our files.
export const GUARDS = (constants.O_NOFOLLOW ?? 0) | (constants.O_NONBLOCK ?? 0);

export function statOf(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch (error) {
    if (hasCode(error, "ENOTDIR")) return undefined;
    throw error;
  }
}

/** Changes whenever the file does. Empty for a missing file. */
export function stampOf(stat: Stats | undefined): string {
  return stat ? `${stat.ino}:${stat.size}:${stat.mtimeMs}:${stat.ctimeMs}` : "";
}

export function readText(path: string): string | undefined {
  return statOf(path)?.isFile() ? readFileSync(path, "utf8") : undefined;
}

/** For state that can be made again: a missing, damaged or unreadable file reads as none. */
export function readJson<T>(path: string): T | undefined {
  try {
    return JSON.parse(readText(path) ?? "") ?? undefined;
  } catch {
    // The error log is read through here, so this cannot log. A folder that cannot be used fails at the next write.
    return undefined;
  }
}

/** Fewer bytes come back if the file has shrunk meanwhile. */
export function readRange(path: string, start: number, end: number): Buffer {
  const descriptor = openSync(path, constants.O_RDONLY | GUARDS);
  try {
    const bytes = Buffer.allocUnsafe(end - start);
    return bytes.subarray(0, readSync(descriptor, bytes, 0, bytes.length, start));
  } finally {
    closeSync(descriptor);
  }
}

const SEARCH_BYTES = 128 * 1024;

/** Where an ASCII text first starts in a part of a file, or -1. One small buffer is far quicker to fill than a large one. */
export function findInFile(path: string, text: string, start: number, end: number): number {
  const descriptor = openSync(path, constants.O_RDONLY | GUARDS);
  try {
    const bytes = Buffer.allocUnsafe(SEARCH_BYTES + text.length);
    for (let at = start; at < end; at += SEARCH_BYTES) {
      const length = readSync(descriptor, bytes, 0, Math.min(bytes.length, end - at), at);
      const index = bytes.subarray(0, length).indexOf(text);
      if (index >= 0) return at + index;
    }
    return -1;
  } finally {
    closeSync(descriptor);
  }
}

const APPEND = constants.O_RDWR | constants.O_APPEND | constants.O_CREAT | GUARDS;
/** Long enough for a write that is under way to end. */
const WRITE_MS = 10;

function writeWhole(path: string, descriptor: number, bytes: Buffer, sizeBefore: number): void {
  const written = writeSync(descriptor, bytes);
  if (written === bytes.length) return;
  // The front of a record could pass for a whole one, so it is taken back unless another has followed it.
  if (fstatSync(descriptor).size === sizeBefore + written) truncateSync(path, sizeBefore);
  throw new Error(`only ${written} of ${bytes.length} bytes fit on the disk`);
}

/** One `O_APPEND` write, so concurrent writers need no lock. Returns the file's size after it. */
export function appendOnce(path: string, content: string | Buffer, sizeBefore?: number): number {
  const descriptor = openSync(path, APPEND);
  try {
    writeWhole(path, descriptor, Buffer.from(content), sizeBefore ?? fstatSync(descriptor).size);
    return fstatSync(descriptor).size;
  } finally {
    closeSync(descriptor);
  }
}

/** Whether the file's last line was left open, as opposed to being written at this very moment. */
function endsOpen(descriptor: number, size: number): boolean {
  const last = Buffer.alloc(1);
  if (size === 0 || readSync(descriptor, last, 0, 1, size - 1) === 0 || last[0] === 10) return false;
  pause(WRITE_MS);
  return fstatSync(descriptor).size === size;
}

/** The same for a file that others also write and replace. The text starts a line, in the file that has the name. */
export function appendRecord(path: string, text: string): void {
  const descriptor = openSync(path, APPEND);
  try {
    // File ids on Windows take all 64 bits.
    const opened = fstatSync(descriptor, { bigint: true });
    const size = Number(opened.size);
    writeWhole(
      path,
      descriptor,
      Buffer.from(text[0] !== "\n" && endsOpen(descriptor, size) ? `\n${text}` : text),
      size,
    );
    const now = lstatSync(path, { bigint: true, throwIfNoEntry: false });
    if (!now || now.ino === opened.ino || readRange(path, 0, Number(now.size)).includes(text)) return;
  } finally {
    closeSync(descriptor);
  }
  // A purge or an editor put another file in its place, made before this write.
  appendRecord(path, text);
}

/** Readers see the old content or the new, never a part, even on a full disk. */
export function replaceFile(path: string, content: string | Buffer, mode?: number): void {
  const temporary = `${path}.${randomToken()}.tmp`;
  mkdirSync(dirname(path), { recursive: true });
  try {
    writeFileSync(temporary, content, { flag: "wx", mode });
    renameOver(temporary, path);
  } catch (error) {
    rmSync(temporary, { force: true });
    throw error;
  }
}

const RENAME_TRIES = 20;

/** Windows refuses to replace a file for as long as another process is reading it. */
export function renameOver(from: string, to: string): void {
  for (let tries = process.platform === "win32" ? RENAME_TRIES : 1; ; pause(WRITE_MS)) {
    try {
      renameSync(from, to);
      return;
    } catch (error) {
      if (--tries === 0 || !hasCode(error, "EPERM", "EBUSY", "EACCES")) throw error;
    }
  }
}

/** Empty for a missing folder. */
export function namesIn(folder: string): string[] {
  return existsSync(folder) ? readdirSync(folder) : [];
}

function pause(ms: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
}

/** Unique, not secret. */
export function randomToken(): string {
  return Math.random().toString(36).slice(2, 10).padEnd(8, "0");
}
