import type { Feature } from "../sessions/feature.ts";
import { tryOrLog } from "../store/error-log.ts";
import type { Project } from "../store/project.ts";
import { catalogOf } from "./catalog.ts";

const JOB = "index the insights";
const SLICE_MS = 4;
/** Lets the answer to the first hook go out. */
const FIRST_MS = 20;
/** A watcher would wake every server for each write. Whatever is not yet indexed is scanned. */
const REST_MS = 2000;

export const indexing: Feature = { job: JOB, start: startIndexing };

/** Reads and indexes insights between hooks, a slice at a time, so that no hook has to. */
export function startIndexing(project: Project): () => void {
  let timer = setTimeout(warm, FIRST_MS).unref();

  function warm(): void {
    timer = setTimeout(warm, warmSlice(project) === false ? 1 : REST_MS).unref();
  }

  return () => clearTimeout(timer);
}

/** Takes in this process's own write as soon as its answer has gone out. */
export function indexSoon(project: Project): void {
  setImmediate(warmSlice, project);
}

function warmSlice(project: Project): boolean | undefined {
  return tryOrLog(project.place, JOB, () => catalogOf(project).warm(SLICE_MS));
}
