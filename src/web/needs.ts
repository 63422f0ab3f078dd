import { redactJson } from "../format/secrets.ts";
import { currentNeeds, type Need } from "../hub/digest/needs.ts";
import { type SessionDigest, sessionDigests } from "../hub/digest/sessions.ts";
import { loggedErrors, VITAL_JOBS } from "../store/error-log.ts";
import type { Project } from "../store/project.ts";
import type { Needs } from "./api.ts";
import { AllPairs } from "./conflicts/all-pairs.ts";
import { conflictsIn } from "./conflicts/known.ts";
import { conflictView } from "./conflicts/views.ts";
import { ConflictWatch } from "./conflicts/watch.ts";
import { restAfter } from "./rest.ts";

const MOST_CONFLICTS = 100;
const GIT_MS = 500;
/** A check that keeps failing is logged again sooner than this. */
const FAILING_MS = 30_000;

/** How far each session's work has got. That takes git, so an answer is used for a while. */
class WorkStates {
  readonly #project: Project;
  #sessions: SessionDigest[] = [];
  #goodUntil = 0;

  constructor(project: Project) {
    this.#project = project;
  }

  current(): SessionDigest[] {
    const start = performance.now();
    if (start < this.#goodUntil) return this.#sessions;
    this.#sessions = sessionDigests(this.#project, { since: Infinity, gitMs: GIT_MS });
    this.#goodUntil = restAfter(start);
    return this.#sessions;
  }
}

/** While checks fail, the latest findings are old, and their silence means nothing. */
function failingChecks({ place }: Project): Need[] {
  const failure = loggedErrors(place).findLast(({ job }) => job === VITAL_JOBS.compare);
  if (!failure || Date.now() - failure.lastAt > FAILING_MS) return [];
  const text = `Khala could not ${failure.job}: ${failure.message}`;
  return [{ kind: "unchecked", sessions: [], paths: [], text, command: "khala doctor" }];
}

export function needsOf(project: Project): Needs {
  const { report, conflicts } = conflictsIn(project);
  const sessions = project.state(WorkStates).current();
  const { checkedAt } = project.state(AllPairs);
  const uncompared = sessions.flatMap(({ name, presence, lastSeen }) =>
    presence === "gone" && Date.parse(lastSeen) >= checkedAt ? name : [],
  );
  const all = currentNeeds(project, { sessions, report }).filter(({ kind }) => kind !== "conflict");
  // Work is not called ready before it has been compared with all the rest.
  const needs = all.filter(({ kind, sessions: [name = ""] }) => kind !== "ready" || !uncompared.includes(name));
  return {
    conflicts: conflicts.slice(0, MOST_CONFLICTS).map((conflict) => conflictView(project.place, conflict)),
    moreConflicts: Math.max(0, conflicts.length - MOST_CONFLICTS),
    openConflicts: conflicts.filter(({ overlap }) => !overlap.resolved).length,
    needs: redactJson([...needs, ...failingChecks(project)], new Set()),
    isChecking: !project.state(ConflictWatch).hasChecked || needs.length < all.length,
  };
}
