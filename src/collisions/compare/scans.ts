import { join } from "node:path";
import { hash } from "../../format/hash.ts";
import { scratchFolder } from "../../git/scratch.ts";
import type { Snapshot } from "../../git/snapshot.ts";
import { readJson, statOf } from "../../store/files.ts";
import { readFindings } from "./findings.ts";

/** The latest look at one checkout, by whichever process. */
export interface Look {
  readonly startedAt: number;
  /** In ms. */
  readonly cost: number;
  readonly snapshot?: Snapshot;
  readonly problem?: string;
}

/** File times come from a clock that lags by a tick. */
export const TICK_MS = 10;

export function lookFile(folder: string, checkout: string): string {
  return join(folder, `look-${hash(checkout)}.json`);
}

export function lastLook(home: string, checkout: string): Look | undefined {
  return readJson(lookFile(scratchFolder(home), checkout));
}

/** Whether a checkout is sure to have these files, and no change of its own to them. Starts no git. */
export function leavesAlone(home: string, checkout: string, paths: readonly string[]): boolean {
  const { snapshot, startedAt = 0 } = lastLook(home, checkout) ?? {};
  const work = readFindings(home).sides.find((each) => each.checkout === checkout);
  if (!snapshot || !work || work.problem) return false;
  const changed = new Set(
    [...work.files, ...snapshot.uncommitted.map(([path]) => path)].map((path) => path.normalize()),
  );
  return paths.every(
    (path) => !changed.has(path) && (statOf(join(checkout, path))?.ctimeMs ?? Infinity) < startedAt - TICK_MS,
  );
}
