import { catalogOf } from "../insights/catalog.ts";
import { participants } from "../sessions/participants.ts";
import type { Project } from "../store/project.ts";
import { History } from "./history.ts";
import { endOfLargeFile } from "./insights.ts";
import { ShownNames } from "./shown.ts";

/** Reading a million lines for their names would take seconds. */
const MOST_LINES = 30_000;

/** The names to filter by, in alphabetical order. With `all`, every insight counts, also in a large file. */
export function writerNames(project: Project, all: boolean): string[] {
  const shown = project.state(ShownNames);
  const names = new Set(participants(project).map(({ name }) => name));
  const { docs } = (all ? undefined : endOfLargeFile(project)) ?? catalogOf(project);
  for (const { entry } of docs) names.add(shown.of(entry));
  for (const { name } of project.state(History).latest(all ? MOST_LINES : 0)) names.add(name);
  return [...names].sort();
}
