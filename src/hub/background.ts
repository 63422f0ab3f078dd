import type { Stop } from "../sessions/feature.ts";
import { logError, tryOrLog } from "../store/error-log.ts";
import type { Project } from "../store/project.ts";
import { askFeatures } from "./features.ts";

/** A front end's own work between hooks, such as sync. It must not keep the process alive. */
export type Service = (project: Project) => Stop;

/** There is no daemon: each long-lived process runs these for as long as it has a live session in the project. */
export class Background {
  readonly #services: readonly Service[];
  readonly #running = new Map<Project, Stop[]>();

  constructor(services: readonly Service[]) {
    this.#services = services;
  }

  /** Resolves once the work for all other projects has stopped. */
  async serve(wanted: readonly Project[]): Promise<void> {
    const projects = new Set(wanted);
    for (const project of projects) {
      if (!this.#running.has(project)) this.#running.set(project, this.#start(project));
    }
    const unwanted = [...this.#running].filter(([project]) => !projects.has(project));
    for (const [project] of unwanted) this.#running.delete(project);
    const stopping = unwanted.flatMap(([{ place }, stops]) =>
      stops.map(async (stop) => {
        try {
          await stop();
        } catch (error) {
          logError(place, "stop its background work", error);
        }
      }),
    );
    await Promise.all(stopping);
  }

  #start(project: Project): Stop[] {
    const start = (service: Service): Stop[] | Stop =>
      tryOrLog(project.place, "start its background work", () => service(project)) ?? [];
    return [...askFeatures(project, (feature) => feature.start?.(project)), ...this.#services.flatMap(start)];
  }
}
