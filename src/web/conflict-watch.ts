import { Scheduler } from "../collisions/checks/scheduler.ts";
import { knownOverlaps } from "../collisions/overlaps.ts";
import { StreamRecord } from "../format/records.ts";
import { conflictText } from "../hub/overview.ts";
import type { Project } from "../store/project.ts";
import { type Happening, happeningOf } from "./history.ts";

const MOST_SIGHTINGS = 2000;

/** Finds conflicts for the page. The stream has no record of them, so their times are when this first saw each. */
export class ConflictWatch {
  readonly #project: Project;
  #sightings: Happening[] = [];
  #open = new Set<string>();

  constructor(project: Project) {
    this.#project = project;
  }

  /** An edit by a person, or by a session without hooks, shows in no other way. Never rejects. */
  check(): Promise<void> {
    return this.#project.state(Scheduler).checkWhatIsDue();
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
      for (const name of overlap.sessions.filter((each) => overlap.sides[each]?.kind === "live")) {
        this.#sightings.push(happeningOf(new StreamRecord(at, name, message, { at, kind: "conflict" })));
      }
    }
    this.#open = open;
    this.#sightings = this.#sightings.slice(-MOST_SIGHTINGS);
    return this.#sightings;
  }
}
