import * as fs from "node:fs";
import { dirname, resolve } from "node:path";
import { hasCode } from "../errors.ts";
import { renameOver } from "../store/files.ts";

/** The file that a path stands for, even through a link whose target is yet to be made. */
export function target(file: string): string {
  if (fs.existsSync(file)) return fs.realpathSync(file);
  if (!isLink(file)) return file;
  return target(resolve(fs.realpathSync(dirname(file)), fs.readlinkSync(file)));
}

export function isLink(path: string): boolean {
  return fs.lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ?? false;
}

/** Throws on bytes that are not UTF-8, since writing them back would change them. */
export function readStrictly(file: string): string | undefined {
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(fs.readFileSync(file));
  } catch (error) {
    if (hasCode(error, "ENOENT")) return undefined;
    throw error;
  }
}

export function isExecutable(file: string): boolean {
  try {
    fs.accessSync(file, fs.constants.X_OK);
    return fs.statSync(file).isFile();
  } catch {
    // Missing or forbidden: either way it cannot be run.
    return false;
  }
}

/** Makes a folder, and adds to `made` each one that was missing. */
export function makeFolder(folder: string, made: Set<string>): void {
  if (fs.existsSync(folder)) return;
  makeFolder(dirname(folder), made);
  fs.mkdirSync(folder);
  made.add(folder);
}

/** Removes those of the `made` folders that are empty. */
export function removeEmptyFolders(made: Set<string>): void {
  for (const path of [...made].sort().reverse()) {
    const stats = fs.lstatSync(path, { throwIfNoEntry: false });
    if (stats?.isDirectory() && fs.readdirSync(path).length === 0) fs.rmdirSync(path);
    else if (stats) continue;
    made.delete(path);
  }
}

/** Replaces a file in one step, keeping its mode, its owner and any link to it. */
export function writeText(path: string, text: string, made: Set<string>, executable = false): void {
  const file = target(path);
  const old = fs.statSync(file, { throwIfNoEntry: false });
  makeFolder(dirname(file), made);
  const draft = `${file}.khala-${process.pid}`;
  try {
    fs.writeFileSync(draft, text, { mode: old ? 0o600 : 0o666, flush: true });
    const fresh = fs.statSync(draft);
    if (old && process.getuid?.() === 0) fs.chownSync(draft, old.uid, old.gid);
    fs.chmodSync(draft, (old ?? fresh).mode | (executable ? 0o111 : 0));
    renameOver(draft, file);
  } finally {
    fs.rmSync(draft, { force: true });
  }
}
