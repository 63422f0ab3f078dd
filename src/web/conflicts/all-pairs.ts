import { withCurrentSides } from "../../collisions/compare/current.ts";
import { type Comparison, type Findings, overlapFolder, readFindings } from "../../collisions/compare/findings.ts";
import { rosterOf } from "../../sessions/roster.ts";
import { workers } from "../../sessions/workers.ts";
import type { Project } from "../../store/project.ts";
import { restAfter } from "../rest.ts";

/**
 * The latest check of every pair. Background checks compare only what a live session is part of, but the person lands
 * work after its sessions have ended.
 */
export class AllPairs {
  /** Work that was last touched before this time is covered. */
  checkedAt = 0;
  readonly #project: Project;
  #findings: Findings = { sides: [], comparisons: [] };
  #occupied: string[] = [];
  #dueAt = 0;

  constructor(project: Project) {
    this.#project = project;
  }

  /** At once when a checkout's last session has gone, since the background checks now leave some of its pairs out. */
  get isDue(): boolean {
    const occupied = this.#occupiedNow();
    return performance.now() >= this.#dueAt || this.#occupied.some((id) => !occupied.includes(id));
  }

  async check(): Promise<void> {
    const [project, startedAt, start] = [this.#project, Date.now(), performance.now()];
    this.#occupied = this.#occupiedNow();
    try {
      // Where no session has ever joined, a check would create Khala's state.
      if (project.place.git && rosterOf(project).isInUse()) {
        this.#findings = await withCurrentSides(project, async ({ sides, comparisons }) => ({ sides, comparisons }));
      }
      this.checkedAt = startedAt;
    } finally {
      this.#dueAt = restAfter(start);
    }
  }

  /** What any process last found for the live sessions, and the conflicts between the rest. Starts no git. */
  latest(): Findings {
    const occupied = this.#occupiedNow();
    const shared = readFindings(overlapFolder(this.#project.place));
    const isLive = ({ sides }: Comparison): boolean => sides.some((id) => occupied.includes(id));
    const others = this.#findings.comparisons
      .filter((comparison) => !isLive(comparison))
      .map((comparison) => ({ ...comparison, overlaps: comparison.overlaps.filter(({ conflict }) => conflict) }));
    return {
      sides: (occupied.length > 0 && shared.sides.length > 0 ? shared : this.#findings).sides,
      comparisons: [...shared.comparisons.filter(isLive), ...others],
    };
  }

  #occupiedNow(): string[] {
    return workers(this.#project).map(({ checkoutId }) => checkoutId);
  }
}
