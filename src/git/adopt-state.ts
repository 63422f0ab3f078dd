import { renameSync } from "node:fs";
import { join } from "node:path";
import { tryOrLog } from "../store/error-log.ts";
import { statOf } from "../store/files.ts";
import type { Place } from "../store/place.ts";
import { askGit } from "./run.ts";

/** After a `git init`, moves the sessions and the backup from the store, where they are kept without git, to `.git`. */
export function adoptState(place: Place): void {
  const earlier = join(place.store, "state");
  if (statOf(place.state) || ![place.store, earlier].every((path) => statOf(path)?.isDirectory())) return;
  // What a clone brought along must not become this machine's state.
  const tracked = askGit(place.root, ["ls-files", "-z"]);
  if (tracked === undefined || /(^|\0)\.khala(\0|\/state)/i.test(tracked)) return;
  tryOrLog(undefined, `move ${earlier} into the new repository`, () => renameSync(earlier, place.state));
}
