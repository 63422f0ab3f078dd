import { existsSync, realpathSync } from "node:fs";
import path, { basename, dirname, join, type PlatformPath } from "node:path";
import type { Place } from "../store/place.ts";

/** A path as it is stored: from the top of the checkout, with forward slashes. Undefined if it lies outside. */
export function projectPath({ checkout }: Place, cwd: string, given: string): string | undefined {
  const absolute = path.resolve(cwd, given);
  // Where letter case does not count, only the real path has the file's own spelling.
  const asGiven = process.platform === "linux" ? pathBelow(checkout, absolute) : undefined;
  return asGiven ?? pathBelow(checkout, throughLinks(absolute)) ?? pathBelow(checkout, absolute);
}

export function pathBelow(
  top: string,
  absolute: string,
  { relative, isAbsolute, sep }: PlatformPath = path,
): string | undefined {
  const segments = relative(top, absolute).split(sep);
  if (segments[0] === "" || segments[0] === ".." || isAbsolute(segments.join(sep))) return undefined;
  return segments.join("/").normalize();
}

/** A path that a writer gave, which may be from its folder or from the top, in this checkout or the main one. */
export function givenPath(place: Place, cwd: string, given: string): string {
  const isFromTop = !existsSync(path.resolve(cwd, given)) && existsSync(path.resolve(place.checkout, given));
  const from = isFromTop ? place.checkout : cwd;
  if (path.resolve(from, given) === place.checkout) return ".";
  return projectPath(place, from, given) ?? pathBelow(place.root, path.resolve(from, given)) ?? given;
}

/** The checkout's own path has no links in it, but a host's may. The file itself need not exist yet. */
function throughLinks(absolute: string): string {
  if (existsSync(absolute)) return realpathSync.native(absolute);
  return dirname(absolute) === absolute ? absolute : join(throughLinks(dirname(absolute)), basename(absolute));
}
