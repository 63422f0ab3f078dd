import { join } from "node:path";
import type { SSEStreamingApi } from "hono/streaming";
import { findingsFile, overlapFolder } from "../collisions/compare/findings.ts";
import { READING } from "../delivery/reading-state.ts";
import { startIndexing } from "../insights/indexing.ts";
import { remoteSessionsFile } from "../sessions/remote.ts";
import { rosterOf } from "../sessions/roster.ts";
import { sessionOf } from "../sessions/siblings.ts";
import { tryOrLog } from "../store/error-log.ts";
import { isLarge } from "../store/large.ts";
import type { Project } from "../store/project.ts";
import { watchFiles } from "../store/watch.ts";

const JOB = "watch the project for the dashboard";
/** Time alone changes presence, claims and the timeline. A page that misses several of these says that it is stale. */
const TICK_MS = 2000;
/** The least time between two events, so that a flood of writes cannot keep the server answering one page. */
const LEAST_GAP_MS = 25;

/** Tells open pages when to ask again. While none is open, nothing is watched. */
export class ChangeFeed {
  readonly #project: Project;
  readonly #listeners = new Set<() => void>();
  #watch: { paths: string; stop: () => void } | undefined;
  #stops: (() => void)[] = [];

  constructor(project: Project) {
    this.#project = project;
  }

  /** Resolves when the page has gone. */
  async send(stream: SSEStreamingApi): Promise<void> {
    let wake = (): void => {};
    const listener = (): void => wake();
    this.#listeners.add(listener);
    if (this.#listeners.size === 1) this.#start();
    stream.onAbort(listener);
    while (!stream.aborted) {
      const changed = new Promise<void>((resolve) => {
        wake = resolve;
      });
      await stream.writeSSE({ event: "change", data: new Date().toISOString() });
      await Promise.all([changed, stream.sleep(LEAST_GAP_MS)]);
    }
    this.#listeners.delete(listener);
    if (this.#listeners.size === 0) this.#stop();
  }

  #start(): void {
    const timer = setInterval(this.#notify, TICK_MS);
    this.#stops = [() => clearInterval(timer)];
    // Indexing makes the first search quick, but it would hold all of a large file in memory for a page that shows 30.
    const { place, insights } = this.#project;
    if (tryOrLog(place, JOB, () => !isLarge(insights))) this.#stops.push(startIndexing(this.#project));
    this.#notify();
  }

  #stop(): void {
    for (const stop of this.#stops) stop();
    this.#watch?.stop();
    this.#watch = undefined;
  }

  readonly #notify = (): void => {
    const paths = this.#paths();
    if (paths.join() !== this.#watch?.paths) {
      this.#watch?.stop();
      this.#watch = { paths: paths.join(), stop: watchFiles(paths, this.#notify) };
    }
    for (const listener of this.#listeners) listener();
  };

  #paths(): string[] {
    const project = this.#project;
    const { place } = project;
    const roster = rosterOf(project);
    const paths = [
      place.store,
      project.insights.path,
      project.stream.path,
      remoteSessionsFile(place),
      findingsFile(overlapFolder(place)),
    ];
    tryOrLog(place, JOB, () => {
      for (const member of roster.live())
        paths.push(join(roster.recentFolder, member.key), sessionOf(project, member).journal(READING).path);
    });
    return paths;
  }
}
