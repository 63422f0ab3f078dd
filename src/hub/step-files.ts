import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { locate } from "../git/locate.ts";
import type { FilesElsewhere } from "../sessions/feature.ts";
import type { Session } from "../sessions/session.ts";
import { tryOrLog } from "../store/error-log.ts";
import { projectPath } from "../store/paths.ts";
import type { Place } from "../store/place.ts";

/** Those of the paths that lie in the session's checkout, from its top. */
export function filesOf(place: Place, cwd: string, paths: readonly string[]): string[] {
  const files = paths.flatMap((path) => projectPath(place, cwd, path) ?? []);
  return files.filter((file) => !/^\.(?:khala|git)\//.test(file));
}

/** Sorts edited files by the checkout that each really lies in, which need not be the one that the session works in. */
export function editedFiles(
  { place }: Session,
  cwd: string,
  paths: readonly string[],
): { own: string[]; elsewhere: FilesElsewhere[] } {
  const own: string[] = [];
  const elsewhere = new Map<string, FilesElsewhere>();
  for (const path of paths) {
    const there = otherCheckoutOf(place, resolve(cwd, path));
    const files = filesOf(there ?? place, cwd, [path]);
    if (!there) own.push(...files);
    else if (files.length > 0) {
      elsewhere.set(there.checkout, {
        place: there,
        paths: [...(elsewhere.get(there.checkout)?.paths ?? []), ...files],
      });
    }
  }
  return { own, elsewhere: [...elsewhere.values()] };
}

/** A worktree may lie inside the session's own checkout, so the nearest one counts. A submodule is not one. */
function otherCheckoutOf(place: Place, file: string): Place | undefined {
  let folder = dirname(file);
  while (!existsSync(folder) && dirname(folder) !== folder) folder = dirname(folder);
  const there = place.git && tryOrLog(place, "find an edited file's checkout", () => locate(folder));
  return there && there.git?.common === place.git?.common && there.checkout !== place.checkout ? there : undefined;
}
