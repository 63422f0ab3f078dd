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

export function autoJoinText(isOn: boolean): string {
  return isOn
    ? "Auto-join is on: sessions join at their next prompt, named by their title or task."
    : "Auto-join is off: sessions join when asked to.";
}
