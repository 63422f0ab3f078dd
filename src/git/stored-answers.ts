import { join } from "node:path";
import { hasCode } from "../errors.ts";
import { logError } from "../store/error-log.ts";
import { readJson, replaceFile, statOf } from "../store/files.ts";

// Each spawned hook and command is a new process, which would ask git the same few questions again.

export interface Answer<T> {
  readonly stamp: string;
  readonly answer: T;
}

type Stored = [question: string, answer: Answer<unknown>][];

const MOST_STORED = 64;

const folderOf = (common: string): string => join(common, "khala");
const fileOf = (common: string): string => join(folderOf(common), "git-answers.json");

function readAll(common: string): Stored {
  const stored = readJson<Stored>(fileOf(common));
  return Array.isArray(stored) ? stored.filter(Array.isArray) : [];
}

/** `common` is git's common folder. */
export function storedAnswer<T>(common: string, question: string): Answer<T> | undefined {
  return readAll(common).find(([each]) => each === question)?.[1] as Answer<T> | undefined;
}

/** Of two that are stored at once one may be lost, and is then asked again. */
export function storeAnswer(common: string, question: string, answer: Answer<unknown>): void {
  // A question must not create the state of a project that nobody has joined.
  if (!statOf(folderOf(common))?.isDirectory()) return;
  const others = readAll(common).filter(([each]) => each !== question);
  try {
    replaceFile(fileOf(common), JSON.stringify([...others, [question, answer]].slice(-MOST_STORED)));
  } catch (error) {
    // A sandbox may let a command read and not write.
    if (!hasCode(error, "EROFS", "EACCES", "EPERM")) logError(undefined, "store an answer from git", error);
  }
}
