import { findOverlaps, knownOverlaps } from "../collisions/overlaps.ts";
import { StreamRecord } from "../format/records.ts";
import { conflictText } from "../hub/overview.ts";
import type { Project } from "../store/project.ts";
import { type Happening, happeningOf } from "./history.ts";

const LEAST_REST_MS = 1500;
const MOST_REST_MS = 60_000;
/** Git rests this many times as long as it has worked. */
const REST_RATIO = 15;
const MOST_SIGHTINGS = 2000;

/** Finds conflicts for the page. The stream has no record of them, so their times are when this first saw each. */
export class ConflictWatch {
  readonly #project: Project;
  #sightings: Happening[] = [];
  #open = new Set<string>();
  #dueAt = 0;

  constructor(project: Project) {
    this.#project = project;
  }

  /** Has git look again if it is time. An edit by a person, or by a session without hooks, shows in no other way. */
  async look(): Promise<void> {
    const startedAt = Date.now();
    if (startedAt < this.#dueAt) return;
    this.#dueAt = Infinity;
    // Whatever is wrong with the project, the page's own requests report it.
    await findOverlaps(this.#project).catch(() => {});
    const rest = (Date.now() - startedAt) * REST_RATIO;
    this.#dueAt = Date.now() + Math.min(Math.max(rest, LEAST_REST_MS), MOST_REST_MS);
  }

  sightings(): readonly Happening[] {
    const time = Date.now();
    const open = new Set<string>();
    for (const overlap of knownOverlaps(this.#project).overlaps.filter(
      ({ conflict, resolved }) => conflict && !resolved,
    )) {
      const key = JSON.stringify([overlap.path, overlap.sessions]);
      open.add(key);
      if (this.#open.has(key)) continue;
      const message = `Conflict seen in ${overlap.path}: ${conflictText(overlap)}`;
      const at = new Date(time).toISOString();
      for (const name of overlap.sessions) {
        this.#sightings.push(happeningOf(new StreamRecord(at, name, message, { at, kind: "conflict" })));
      }
    }
    this.#open = open;
    this.#sightings = this.#sightings.slice(-MOST_SIGHTINGS);
    return this.#sightings;
  }
}
