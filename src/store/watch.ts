import { type FSWatcher, watch } from "node:fs";
import { dirname } from "node:path";
import { stampOf, statOf } from "./files.ts";

const POLL_MS = 500;

/**
 * Calls back soon after any of the files changes, appears or goes. Returns a function that stops it.
 * It does not keep the process alive.
 */
export function watchFiles(paths: readonly string[], onChange: () => void): () => void {
  const folders = [...new Set(paths.map((path) => dirname(path)))];
  let watchers: FSWatcher[] = [];
  let stamps = stampsOf(paths);
  let folderStamps = "";
  let isStopped = false;

  // A watcher goes silent for good when its folder is deleted, and on some mounts it never speaks: hence the poll.
  function check(): void {
    if (isStopped) return;
    if (folderStamps !== stampsOf(folders)) {
      folderStamps = stampsOf(folders);
      for (const watcher of watchers) watcher.close();
      watchers = folders.flatMap((folder) => tryToWatch(folder, check));
    }
    const now = stampsOf(paths);
    if (now === stamps) return;
    stamps = now;
    onChange();
  }

  const timer = setInterval(check, POLL_MS).unref();
  check();
  return () => {
    isStopped = true;
    clearInterval(timer);
    for (const watcher of watchers) watcher.close();
  };
}

function stampsOf(paths: readonly string[]): string {
  try {
    return paths.map((path) => stampOf(statOf(path))).join();
  } catch {
    // That counts as a change, so the caller reads the files and reports the error itself.
    return "unreadable";
  }
}

/** A watcher only shortens the wait. Where the folder is missing or the system has no watchers left, the poll finds every change. */
function tryToWatch(folder: string, onEvent: () => void): FSWatcher[] {
  try {
    return [watch(folder, { persistent: false }, onEvent).on("error", () => {})];
  } catch {
    return [];
  }
}
