import { chmodSync, type Stats } from "node:fs";
import { sep } from "node:path";
import { statOf } from "../store/files.ts";
import type { Project } from "../store/project.ts";

const [OWNER, GROUP, OTHERS] = [0o700, 0o070, 0o007];
const [READ, ENTER] = [0o444, 0o111];

/** Takes away the group's and others' permissions that `mode` lacks. It never adds any. */
export function narrowMode(path: string, mode: number): void {
  const stat = statOf(path);
  const excess = stat && !stat.isSymbolicLink() ? stat.mode & (GROUP | OTHERS) & ~mode : 0;
  if (stat && excess) chmodSync(path, stat.mode & 0o7777 & ~excess);
}

/**
 * The state folder holds entries' text: in the backup, in queued notices, in sessions' tasks. So it is closed to
 * whoever cannot read the store, and so are the `copies` in it. It is never opened again, since a store that was
 * deleted and created anew says nothing about who may read the earlier entries.
 */
export function restrictState({ place, insights, stream }: Project, copies: readonly string[]): void {
  const state = statOf(place.state);
  // Windows has access lists, which a mode does not show.
  if (!state || process.platform === "win32") return;
  const folders = place.state.startsWith(place.root + sep) ? [place.store] : [place.root, place.store];
  let mode = 0o777;
  for (const folder of folders) mode &= admitted(statOf(folder), ENTER, state.gid);
  for (const { path } of [insights, stream]) mode &= admitted(statOf(path), READ, state.gid);
  if (mode !== 0o777) for (const path of [place.state, ...copies]) narrowMode(path, mode);
}

/** A mode with all bits of each class of users that has the permission. `gid` is the group that is asked about. */
function admitted(stat: Stats | undefined, permission: number, gid: number): number {
  if (!stat) return 0o777;
  const has = (users: number): boolean => (stat.mode & permission & users) !== 0;
  return OWNER | (has(stat.gid === gid ? GROUP : OTHERS) ? GROUP : 0) | (has(OTHERS) ? OTHERS : 0);
}
