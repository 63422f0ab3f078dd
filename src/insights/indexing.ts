import type { Feature } from "../sessions/feature.ts";
import { tryOrLog } from "../store/error-log.ts";
import type { Project } from "../store/project.ts";
import { catalogOf, PREPARED_INSIGHTS } from "./catalog.ts";
import { learnIgnored } from "./doubts/gone-files.ts";
import { loadStoredIndex } from "./stored-index.ts";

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
  let hasLookedUp = false;

  function warm(): void {
    const isWarm = warmSlice(project);
    if (isWarm && !hasLookedUp) {
      hasLookedUp = true;
      tryOrLog(project.place, JOB, () => lookUpFiles(project));
    }
    timer = setTimeout(warm, isWarm === false ? 1 : REST_MS).unref();
  }

  return () => clearTimeout(timer);
}

/** This is done in one go, so it must be short. */
function lookUpFiles(project: Project): void {
  const newest = catalogOf(project).docs.slice(-PREPARED_INSIGHTS);
  const entries = newest.map(({ entry }) => entry);
  learnIgnored(project.place, entries);
}

/** Takes in this process's own write as soon as its answer has gone out. */
export function indexSoon(project: Project): void {
  setImmediate(warmSlice, project);
}

function warmSlice(project: Project): boolean | undefined {
  return tryOrLog(project.place, JOB, () => {
    loadStoredIndex(project);
    return catalogOf(project).warm(SLICE_MS);
  });
}
