import type { Entry } from "../../format/entries.ts";
import { tryOrLog } from "../../store/error-log.ts";
import type { Place } from "../../store/place.ts";
import type { Project } from "../../store/project.ts";
import { instructionsFor, KnownHosts } from "./instruction-files.ts";
import { promotedIn } from "./line.ts";

/** By id, the file that gives the insight to this host's agent in this checkout. Without a host, to any usual agent. */
export function promotedFor(project: Project, place: Place, host?: string): Map<string, string> {
  const habits = project.state(KnownHosts).filesOf(host);
  const files =
    tryOrLog(place, "read the agents' instruction files", () => instructionsFor(place.checkout, habits)) ?? [];
  return new Map([...files].flatMap(([file, text]) => promotedIn(text).map((id) => [id, file] as const)));
}

/** The chosen insights that an instruction file of this checkout has too, each with that file. */
export function promotedCopies(project: Project, isChosen: (entry: Entry) => boolean): { id: string; file: string }[] {
  const files = promotedFor(project, project.place);
  const copies = [];
  for (const entry of files.size > 0 ? project.insights.each() : []) {
    const file = files.get(entry.id);
    if (file && isChosen(entry)) copies.push({ id: entry.id, file });
  }
  return copies;
}
