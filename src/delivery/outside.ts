import { existsSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { dirname, resolve } from "node:path";
import { locate } from "../git/locate.ts";
import { postNote } from "../sessions/inbox.ts";
import type { Session } from "../sessions/session.ts";
import { isWithin, pathBelow } from "../store/paths.ts";
import type { Place } from "../store/place.ts";
import { inline } from "../text/quote.ts";
import { forgetJustEdited } from "./reminders.ts";

/** Notices work outside the project: Khala says once that it does not cover that, and ties no insight to earlier edits. */
export function noteOutsideWork(
  session: Session,
  cwd: string,
  read: readonly string[],
  edited: readonly string[],
): void {
  const outside = (folders: readonly string[]): string | undefined =>
    [...new Set(folders)].find((folder) => isElsewhere(session.place, folder));
  const foldersOf = (paths: readonly string[]): string[] => paths.map((path) => dirname(resolve(cwd, path)));
  const worked = outside([cwd, ...foldersOf(edited)]);
  if (worked ?? outside(foldersOf(read))) forgetJustEdited(session);
  if (!worked) return;
  const fact = `covers only the project in ${inline(session.place.root)}, not this session's work in ${inline(worked)}`;
  postNote(session, {
    key: "outside",
    advice: `Khala ${fact}. Conflicts there go unseen, and what you share reaches only this project's sessions.`,
    notice: `Khala: it ${fact}.`,
  });
}

function isElsewhere(place: Place, folder: string): boolean {
  if (isWithin(place.checkout, folder) || isWithin(place.root, folder) || !existsSync(folder)) return false;
  const there = locate(folder);
  if (there.store === place.store) return false;
  if (there.git) return true;
  // Scratch files, and what hosts keep in the home folder's hidden folders, such as plans, belong to no project.
  const scratch = [tmpdir(), "/tmp"].filter((top) => !isWithin(top, place.root));
  return !scratch.some((top) => isWithin(top, folder)) && !pathBelow(homedir(), folder)?.startsWith(".");
}
