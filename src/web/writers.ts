import type { Entry } from "../format/entries.ts";
import { catalogOf } from "../insights/catalog.ts";
import { participants } from "../sessions/participants.ts";
import type { Log } from "../store/log.ts";
import type { Position } from "../store/position.ts";
import type { Project } from "../store/project.ts";
import { scanLog } from "../store/scan.ts";
import { History } from "./history.ts";
import { endOfLargeFile } from "./insights.ts";
import { ShownNames } from "./shown.ts";

/** Everyone who wrote in either file. Each is read whole once, and nothing but the names is kept. */
class EveryWriter {
  readonly #shown: ShownNames;
  readonly #known = new Map<Log<Entry>, { names: Set<string>; position: Position }>();

  constructor(project: Project) {
    this.#shown = project.state(ShownNames);
  }

  of(log: Log<Entry>): Set<string> {
    const known = this.#known.get(log);
    const gained = known && log.since(known.position, { lastBytes: 0 });
    const isAppended = known && gained && !gained.whole;
    const names = isAppended ? known.names : new Set<string>();
    const add = (entries: readonly Entry[]): void => {
      for (const entry of entries) names.add(this.#shown.of(entry));
    };
    if (isAppended) add(gained.entries);
    this.#known.set(log, { names, position: isAppended ? gained.position : scanLog(log, add) });
    return names;
  }
}

function latestWriters(project: Project): string[] {
  const shown = project.state(ShownNames);
  const { docs } = endOfLargeFile(project) ?? catalogOf(project);
  return [...docs.map(({ entry }) => shown.of(entry)), ...project.state(History).latestWriters()];
}

/** The names to filter by, in alphabetical order. With `all`, every entry counts, also in a large file. */
export function writerNames(project: Project, all: boolean): string[] {
  const logs: Log<Entry>[] = all ? [project.insights, project.stream] : [];
  const earlier = logs.flatMap((log) => [...project.state(EveryWriter).of(log)]);
  return [...new Set([...participants(project).map(({ name }) => name), ...latestWriters(project), ...earlier])].sort();
}
