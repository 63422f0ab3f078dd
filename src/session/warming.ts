import { quietly } from "../errors.ts";
import type { Project } from "../project/project.ts";
import { watchFiles } from "../store/watch.ts";

const SLICE_MS = 4;

/** Reads and indexes insights between hooks, a slice at a time, so that no hook has to. */
export function startWarming(project: Project): () => void {
  let timer: NodeJS.Timeout | undefined;

  function warm(): void {
    timer = undefined;
    if (quietly(() => project.catalog().ranker.warm(SLICE_MS)) === false) schedule(1);
  }

  function schedule(delay: number): void {
    timer ??= setTimeout(warm, delay).unref();
  }

  schedule(20);
  const stopWatching = watchFiles([project.insights.path], () => schedule(20));
  return () => {
    stopWatching();
    clearTimeout(timer);
  };
}
