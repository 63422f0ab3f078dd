import { catalogOf } from "../insights/catalog.ts";
import { participants } from "../sessions/participants.ts";
import type { Project } from "../store/project.ts";
import { History } from "./history.ts";
import { endOfLargeFile } from "./insights.ts";
import { ShownNames } from "./shown.ts";

/** The names to filter by, in alphabetical order. Without `all`, only the end of a large file counts. */
export function writerNames(project: Project, all: boolean): string[] {
  const shown = project.state(ShownNames);
  const names = new Set(participants(project).map(({ name }) => name));
  const { docs } = (all ? undefined : endOfLargeFile(project)) ?? catalogOf(project);
  for (const { entry } of docs) names.add(shown.of(entry));
  for (const { name } of project.state(History).events(all ? -Infinity : Infinity)) names.add(name);
  return [...names].sort();
}
