import {
  closeSync,
  constants,
  fstatSync,
  ftruncateSync,
  lstatSync,
  mkdirSync,
  openSync,
  readFileSync,
  readSync,
  renameSync,
  rmSync,
  type Stats,
  writeFileSync,
  writeSync,
} from "node:fs";
import { dirname } from "node:path";
import { hasCode } from "../errors.ts";

// A repository can ship a link or a pipe in place of any of our files.
const GUARDS = (constants.O_NOFOLLOW ?? 0) | (constants.O_NONBLOCK ?? 0);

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

/** State can always be made again, so a missing or damaged file reads as none. */
export function readJson<T>(path: string): T | undefined {
  try {
    return JSON.parse(readText(path) ?? "") ?? undefined;
  } catch {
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

const APPEND = constants.O_RDWR | constants.O_APPEND | constants.O_CREAT | GUARDS;
/** Long enough for a write that is under way to end. */
const WRITE_MS = 10;

function writeWhole(descriptor: number, bytes: Buffer, sizeBefore: number): void {
  const written = writeSync(descriptor, bytes);
  if (written === bytes.length) return;
  // The front of a record could pass for a whole one, so it is taken back unless another has followed it.
  if (fstatSync(descriptor).size === sizeBefore + written) ftruncateSync(descriptor, sizeBefore);
  throw new Error(`only ${written} of ${bytes.length} bytes fit on the disk`);
}

/** One `O_APPEND` write, so concurrent writers need no lock. */
export function appendOnce(path: string, content: string | Buffer): void {
  const descriptor = openSync(path, APPEND);
  try {
    writeWhole(descriptor, Buffer.from(content), fstatSync(descriptor).size);
  } finally {
    closeSync(descriptor);
  }
}

/** Whether the file's last line was left open, as opposed to being written at this very moment. */
function endsOpen(descriptor: number, size: number): boolean {
  const last = Buffer.alloc(1);
  if (size === 0 || readSync(descriptor, last, 0, 1, size - 1) === 0 || last[0] === 10) return false;
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, WRITE_MS);
  return fstatSync(descriptor).size === size;
}

/** The same for a file that others also write and replace. The text starts a line, in the file that has the name. */
export function appendRecord(path: string, text: string): void {
  const descriptor = openSync(path, APPEND);
  try {
    const { size, ino } = fstatSync(descriptor);
    writeWhole(descriptor, Buffer.from(text[0] !== "\n" && endsOpen(descriptor, size) ? `\n${text}` : text), size);
    const now = statOf(path);
    if (!now || now.ino === ino || readRange(path, 0, now.size).includes(text)) return;
  } finally {
    closeSync(descriptor);
  }
  // A purge or an editor put another file in its place, made before this write.
  appendRecord(path, text);
}

/** Readers see the old content or the new, never a part, even on a full disk. */
export function replaceFile(path: string, content: string | Buffer): void {
  const temporary = `${path}.${randomToken()}.tmp`;
  mkdirSync(dirname(path), { recursive: true });
  try {
    writeFileSync(temporary, content, { flag: "wx" });
    renameSync(temporary, path);
  } catch (error) {
    rmSync(temporary, { force: true });
    throw error;
  }
}

/** Unique, not secret. */
export function randomToken(): string {
  return Math.random().toString(36).slice(2, 10).padEnd(8, "0");
}
