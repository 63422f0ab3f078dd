import type { Entry } from "../format/entries.ts";
import type { Log } from "../store/log.ts";
import type { Project } from "./project.ts";

/** Called after each of this process's appends. */
export function keepSpare<T extends Entry>(_project: Project, _log: Log<T>, _entries: readonly T[]): void {}
