import { existsSync, realpathSync } from "node:fs";
import path, { basename, dirname, join, type PlatformPath } from "node:path";
import type { Place } from "./place.ts";

/** The folder at the top of a checkout in which `resolve` lays out merged work. */
export const COPY_FOLDER = ".khala-resolve";

/** A path as it is stored: from the top of the checkout, with forward slashes. Undefined if it lies outside, or in a merged copy. */
export function projectPath(place: Place, cwd: string, given: string): string | undefined {
  const file = inCheckout(place, path.resolve(cwd, given));
  return file?.startsWith(`${COPY_FOLDER}/`) ? undefined : file;
}

function inCheckout({ checkout }: Place, absolute: string): string | undefined {
  // Where letter case does not count, only the real path has the file's own spelling.
  const asGiven = process.platform === "linux" ? pathBelow(checkout, absolute) : undefined;
  return asGiven ?? pathBelow(checkout, throughLinks(absolute)) ?? pathBelow(checkout, absolute);
}

export function pathBelow(
  top: string,
  absolute: string,
  { relative, isAbsolute, sep }: PlatformPath = path,
): string | undefined {
  // Both are resolved already, and `relative` would do that again.
  const below = absolute.startsWith(top + sep) ? absolute.slice(top.length + 1) : relative(top, absolute);
  const segments = below.split(sep);
  if (segments[0] === "" || segments[0] === ".." || isAbsolute(below)) return undefined;
  return segments.join("/").normalize();
}

/** Whether a path is that folder, or lies in it. Both are absolute. */
export function isWithin(folder: string, path: string): boolean {
  return folder === path || pathBelow(folder, path) !== undefined;
}

/** A path that a writer gave, which may be from its folder or from the top, in this checkout or the main one. */
export function givenPath(place: Place, cwd: string, given: string): string {
  const [fromHere, fromTop] = [path.resolve(cwd, given), path.resolve(place.checkout, given)];
  const absolute = fromHere !== fromTop && !existsSync(fromHere) && existsSync(fromTop) ? fromTop : fromHere;
  if (absolute === place.checkout) return ".";
  return inCheckout(place, absolute) ?? pathBelow(place.root, absolute) ?? given;
}

/** The checkout's own path has no links in it, but a host's may. The file itself need not exist yet. */
export function throughLinks(absolute: string): string {
  if (existsSync(absolute)) return realpathSync.native(absolute);
  return dirname(absolute) === absolute ? absolute : join(throughLinks(dirname(absolute)), basename(absolute));
}
