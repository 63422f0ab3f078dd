import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { readText, replaceFile, statOf } from "../store/files.ts";
import type { Place } from "../store/place.ts";

export function isAutoJoinOn({ state }: Place): boolean {
  const proof = readText(join(state, "auto-join"));
  return proof !== undefined && proof === proofOf(state);
}

export function setAutoJoin({ state }: Place, on: boolean): void {
  if (on) {
    mkdirSync(state, { recursive: true });
    replaceFile(join(state, "auto-join"), proofOf(state));
  } else {
    rmSync(join(state, "auto-join"), { force: true });
  }
}

/** A clone or an archive can bring the file along, but cannot know which inode its folder will get here. */
function proofOf(state: string): string {
  return `folder ${statOf(state)?.ino}\n`;
}
