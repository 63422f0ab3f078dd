import type { Project } from "../project/project.ts";
import { startCollisionWatch } from "./collisions/steps.ts";
import { startSafekeeping } from "./safekeeping.ts";
import type { Session } from "./session.ts";
import { startWarming } from "./warming.ts";

type Stop = () => void | Promise<void>;

/** Work between hooks, for one project. It must not keep the process alive, and must catch its own errors. */
export type Service = (project: Project, sessions: () => Session[]) => Stop;

/** There is no daemon: each long-lived process runs these for as long as it has a live session in the project. */
export class Background {
  readonly #services: readonly Service[];
  readonly #running = new Map<Project, Stop[]>();
  #sessions: readonly Session[] = [];

  constructor(services: readonly Service[]) {
    this.#services = [startWarming, startSafekeeping, startCollisionWatch, ...services];
  }

  /** Resolves once the work for other projects than these sessions' has stopped. */
  async serve(sessions: readonly Session[]): Promise<void> {
    this.#sessions = sessions;
    const projects = new Set(sessions.map((session) => session.project));
    for (const project of projects) {
      if (!this.#running.has(project)) this.#running.set(project, this.#start(project));
    }
    const stops = [...this.#running].flatMap(([project, stop]) =>
      !projects.has(project) && this.#running.delete(project) ? stop : [],
    );
    await Promise.allSettled(stops.map(async (stop) => stop()));
  }

  #start(project: Project): Stop[] {
    const sessions = (): Session[] => this.#sessions.filter((session) => session.project === project);
    return this.#services.flatMap((service) => {
      try {
        return [service(project, sessions)];
      } catch {
        return [];
      }
    });
  }
}
