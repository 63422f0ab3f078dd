import { withCurrentSides } from "../../collisions/compare/current.ts";
import type { LineRange } from "../../collisions/compare/regions.ts";
import type { ResolvedFile } from "../../collisions/resolve/carry-file.ts";
import { asText } from "../../collisions/resolve/file-state.ts";
import { listResolutions, readContent } from "../../collisions/resolve/store.ts";
import { KhalaError } from "../../errors.ts";
import { toBytes, toText, versionsAt } from "../../git/objects.ts";
import type { Scratch } from "../../git/scratch.ts";
import type { Place } from "../../store/place.ts";
import type { Project } from "../../store/project.ts";
import type { ConflictCode, Excerpt } from "../api.ts";
import { excerptOf, linesOf, withheld } from "./excerpt.ts";
import { type Conflict, conflictsIn, type Party } from "./known.ts";

const MOST_RESOLVED_FILES = 10;

/** Both sides' lines as they are now, and what the resolver made of them. */
export async function conflictCode(project: Project, id: string): Promise<ConflictCode> {
  const isWanted = (conflict: Conflict): boolean => conflict.id === id;
  const gone = new KhalaError("not-found", "There is no such conflict now. One of its sides may have changed.");
  if (!conflictsIn(project).conflicts.some(isWanted)) throw gone;
  return withCurrentSides(project, async ({ scratch, ...findings }) => {
    const conflict = conflictsIn(project, findings).conflicts.find(isWanted);
    if (!conflict) throw gone;
    const names = [conflict.overlap.path, ...conflict.parties.map(({ file }) => file.path)];
    const sideOf = async (party: Party): Promise<ConflictCode["sides"][number]> => ({
      name: party.names.join(" and "),
      ...(await codeOf(scratch, party, names)),
    });
    const resolution = conflict.overlap.resolved ? resolutionOf(project.place, conflict, names) : null;
    return { sides: await Promise.all(conflict.parties.map(sideOf)), resolution };
  });
}

async function codeOf(scratch: Scratch, { side, file }: Party, names: readonly string[]): Promise<Excerpt> {
  const { path, lines } = file;
  if (!side.tree || side.uncopied.includes(path)) {
    return withheld(path, "It is named like a secret or is too large, so it is not shown.");
  }
  const versions = await versionsAt(scratch.git, side.tree, [toBytes(path)]);
  return excerptOf(path, versions.get(toBytes(path)) ?? null, lines, names);
}

function resolutionOf(place: Place, { comparison }: Conflict, names: readonly string[]): ConflictCode["resolution"] {
  const all = listResolutions(place);
  const latest = all.find(({ id }) => id === comparison?.resolutions?.latest);
  // The pair's latest resolution may be about other files.
  const isAbout = (paths: readonly string[]): boolean => paths.some((path) => names.includes(toText(path)));
  const isOfPair = (ids: readonly string[]): boolean => comparison?.sides.every((id) => ids.includes(id)) === true;
  const resolution =
    all.find((each) => isAbout(each.conflicts) && isOfPair(each.contributors.map(({ id }) => id))) ?? latest;
  if (!resolution) return null;
  const { files } = readContent(place, resolution);
  const own = files.filter(({ path }) => isAbout([path]));
  // A clash of names may have been mended in a third file.
  const shown = (own.length > 0 ? own : files).slice(0, MOST_RESOLVED_FILES).map((file) => {
    const path = toText(file.path);
    return excerptOf(path, file.after, linesDecided(file), [path, toText(file.movedFrom ?? ""), ...names]);
  });
  return { by: resolution.by, at: new Date(resolution.at).toISOString(), files: shown };
}

/** The lines of the result that git had not already merged. */
function linesDecided({ before, after }: ResolvedFile): LineRange[] {
  const merged = new Set(asText(before)?.chunks.flatMap((chunk) => (typeof chunk === "string" ? linesOf(chunk) : [])));
  return linesOf(after?.content ?? "").flatMap((line, index): LineRange[] =>
    merged.has(line) ? [] : [[index + 1, index + 1]],
  );
}
