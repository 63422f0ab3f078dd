import { startCollisionWatch } from "../collisions/checks/background.ts";
import { startWarming } from "../insights/indexing.ts";
import { startSafekeeping } from "../recovery/feature.ts";
import type { Project } from "../store/project.ts";

type Stop = () => void | Promise<void>;

/** Work between hooks, for one project. It must not keep the process alive, and must catch its own errors. */
export type Service = (project: Project) => Stop;

/** There is no daemon: each long-lived process runs these for as long as it has a live session in the project. */
export class Background {
  readonly #services: readonly Service[];
  readonly #running = new Map<Project, Stop[]>();

  constructor(services: readonly Service[]) {
    this.#services = [startWarming, startSafekeeping, startCollisionWatch, ...services];
  }

  /** Resolves once the work for all other projects has stopped. */
  async serve(wanted: readonly Project[]): Promise<void> {
    const projects = new Set(wanted);
    for (const project of projects) {
      if (!this.#running.has(project)) this.#running.set(project, this.#start(project));
    }
    const stops = [...this.#running].flatMap(([project, stop]) =>
      !projects.has(project) && this.#running.delete(project) ? stop : [],
    );
    await Promise.allSettled(stops.map(async (stop) => stop()));
  }

  #start(project: Project): Stop[] {
    return this.#services.flatMap((service) => {
      try {
        return [service(project)];
      } catch {
        return [];
      }
    });
  }
}
