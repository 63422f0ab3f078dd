import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { hasCode, KhalaError } from "../errors.ts";
import { statOf } from "./files.ts";

export interface Place {
  /** The main checkout. */
  readonly root: string;
  /** The top of the working tree that was asked about: the root, or a linked worktree. */
  readonly checkout: string;
  /** The `.khala` folder. */
  readonly store: string;
  /** Sessions, caches and the backup. Losing it loses no entry. */
  readonly state: string;
  readonly git?: { readonly folder: string; readonly common: string };
}

/** Throws if writing to the store could land somewhere else. */
export function checkStore({ store, state }: Place): { exists: boolean } {
  const exists = checkFolder(store);
  if (state.startsWith(store)) checkFolder(state);
  return { exists };
}

/** Whether it exists. Throws if it is no folder. */
function checkFolder(path: string): boolean {
  const stat = statOf(path);
  if (stat?.isDirectory() !== false) return stat !== undefined;
  const advice = "Remove it, or set KHALA_DIR to the folder that you mean.";
  throw new KhalaError("unsafe-store", `${path} is a link or a file, not a folder. ${advice}`);
}

export function createStore(place: Place): void {
  if (checkStore(place).exists) return;
  // Not recursive by default: a project that was deleted must not come back as an empty shell.
  unlessExists(() => mkdirSync(place.store, { recursive: dirname(place.store) !== place.root }));
  writeIgnoreFile(place.store);
}

/** Copies of sessions' uncommitted files, for `khala recover`. */
export function keptFolder({ state }: Place): string {
  return join(state, "kept");
}

export function ignoreFile(store: string): string {
  return join(store, ".gitignore");
}

/** Makes git ignore the whole folder. */
export function writeIgnoreFile(store: string): void {
  unlessExists(() => writeFileSync(ignoreFile(store), "*\n", { flag: "wx" }));
}

/** Another process may have been quicker. */
function unlessExists(create: () => void): void {
  try {
    create();
  } catch (error) {
    if (!hasCode(error, "EEXIST")) throw error;
  }
}
