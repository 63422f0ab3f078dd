import { Scheduler } from "../../collisions/checks/scheduler.ts";
import { StreamRecord } from "../../format/records.ts";
import { logError, VITAL_JOBS } from "../../store/error-log.ts";
import type { Project } from "../../store/project.ts";
import { eventView, importanceOf, type TimelineEvent } from "../events.ts";
import { AllPairs } from "./all-pairs.ts";
import { type Conflict, conflictsIn } from "./known.ts";
import { conflictText } from "./views.ts";

const MOST_SIGHTINGS = 2000;

/** Finds conflicts for the page. The stream has no record of them, so their times are when this first saw each. */
export class ConflictWatch {
  sightings: readonly TimelineEvent[] = [];
  hasChecked = false;
  readonly #project: Project;
  #openIds = new Set<string>();
  #isChecking = false;

  constructor(project: Project) {
    this.#project = project;
  }

  /** An edit by a person, or by a session without hooks, shows in no other way. Never rejects. */
  async check(): Promise<void> {
    if (this.#isChecking) return;
    this.#isChecking = true;
    const [project, allPairs] = [this.#project, this.#project.state(AllPairs)];
    const isNew = ({ id }: Conflict): boolean => !this.#openIds.has(id);
    const openNow = (): Conflict[] => conflictsIn(project).conflicts.filter(({ overlap }) => !overlap.resolved);
    try {
      await project.state(Scheduler).checkWhatIsDue();
      // The latest findings may be from while the tab was hidden, so git confirms a conflict before it gets a mark.
      if (allPairs.isDue || openNow().some(isNew)) await allPairs.check();
      const open = openNow();
      this.sightings = [...this.sightings, ...open.filter(isNew).flatMap(sightingsOf)].slice(-MOST_SIGHTINGS);
      this.#openIds = new Set(open.map(({ id }) => id));
    } catch (error) {
      logError(project.place, VITAL_JOBS.compare, error);
    }
    this.hasChecked = true;
    this.#isChecking = false;
  }
}

function sightingsOf(conflict: Conflict): TimelineEvent[] {
  const { path, sessions, sides } = conflict.overlap;
  const now = new Date();
  const message = `Conflict seen in ${path}: ${conflictText(conflict)}`;
  return sessions
    .filter((name) => sides[name]?.kind === "live")
    .map((name) => {
      const entry = new StreamRecord(now.toISOString(), name, message, { kind: "conflict" });
      return { name, time: now.getTime(), importance: importanceOf("conflict"), view: () => eventView(entry, name) };
    });
}
