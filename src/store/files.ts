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

/** One `O_APPEND` write, so concurrent writers need no lock. */
export function appendOnce(path: string, text: string): void {
  const bytes = Buffer.from(text);
  const descriptor = openSync(path, constants.O_WRONLY | constants.O_APPEND | constants.O_CREAT | GUARDS);
  try {
    const before = fstatSync(descriptor).size;
    const written = writeSync(descriptor, bytes);
    if (written === bytes.length) return;
    // The front of a record could pass for a whole one, so it is taken back unless another has followed it.
    if (fstatSync(descriptor).size === before + written) ftruncateSync(descriptor, before);
    throw new Error(`only ${written} of ${bytes.length} bytes fit on the disk`);
  } finally {
    closeSync(descriptor);
  }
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
