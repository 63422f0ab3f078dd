import { join } from "node:path";
import type { InsightEntry } from "../format/entries.ts";
import { hash } from "../format/hash.ts";
import { keepBranchLog } from "../git/branch-logs.ts";
import { type Fate, fateOf, fateOfFiles } from "../git/fate.ts";
import { isAncestor, startOf, type Work } from "../git/has-landed.ts";
import { branchesStamp, commitOf, headMovedAt, surelyHasBranch } from "../git/head.ts";
import { tryOrLog } from "../store/error-log.ts";
import { readJson, replaceFile } from "../store/files.ts";
import type { Place } from "../store/place.ts";
import { isInCheckout } from "./doubts/files.ts";
import { storedNames } from "./doubts/names.ts";

/** Whether an insight's work is in a checkout's history. `unchecked`: git had no time left to be asked. */
export type LandingState = "landed" | "pending" | "abandoned" | "unchecked";

/** What git said of some work, when, and with which refs as they were. */
interface Answer {
  readonly fate: Fate;
  readonly at: number;
  readonly head: string | null;
  readonly refs: string;
}

type Answers = Record<string, Answer | undefined>;

/** Tells, for one answer, what became of insights' work. Git is asked as seldom as possible, and for `gitMs` at most. */
export class Landings {
  readonly #place: Place;
  readonly #movedAt: number;
  readonly #refs = new Map<string | null, string>();
  readonly #kept = new Set<string | null>();
  #gitMs: number;
  #stored: { head: string | null; here: Answers; anywhere: Answers } | undefined;
  #isChanged = false;

  constructor(place: Place, gitMs: number) {
    this.#place = place;
    this.#gitMs = gitMs;
    this.#movedAt = headMovedAt(place) ?? Infinity;
  }

  of(entry: InsightEntry): LandingState {
    const place = this.#place;
    if (!place.git) return "pending";
    const { at, meta } = entry;
    const work = { branch: entry.branch, commit: typeof meta.commit === "string" ? meta.commit : null, at };
    const isLocal = meta.machine === undefined;
    if (isLocal && this.#gitMs > 0 && !this.#kept.has(work.branch)) this.#keepLog(work);
    // Nothing has entered the history since, and the branch is still there. This is the usual case for news.
    const isLiving = (): boolean => !isLocal || surelyHasBranch(place, work.branch);
    if (at && this.#movedAt < Date.parse(at) && isLiving()) return "pending";

    const key = `${meta.machine ?? ""} ${work.branch} ${work.commit}`;
    const fate = this.#ask(key, work, () => fateOf(place, work, { isLocal }));
    if (fate !== "uncommitted" && fate !== "untraced") return fate;
    const paths = entry.paths.filter(isInCheckout);
    if (paths.length === 0) return "pending";
    const byFiles = this.#ask(`${key} ${entry.id}`, work, () => {
      const files = fateOfFiles(place, work, { paths, names: storedNames(entry) ?? [] });
      if (files === "landed") return "landed";
      return files === "untouched" && fate === "uncommitted" ? "abandoned" : "untraced";
    });
    return byFiles === "uncommitted" || byFiles === "untraced" ? "pending" : byFiles;
  }

  /** Stores what git has said, for later answers. */
  save(): void {
    const stored = this.#stored;
    if (!stored || !this.#isChanged) return;
    this.#isChanged = false;
    tryOrLog(this.#place, "store which work has landed", () => {
      replaceFile(this.#file(hash(this.#place.checkout)), JSON.stringify(stored.here));
      replaceFile(this.#file("anywhere"), JSON.stringify(stored.anywhere));
    });
  }

  /** Saves the branch's reflog. The insight's writer did so too, unless it was an earlier Khala or `git gc` has run since. */
  #keepLog(work: Work): void {
    const [{ branch }, began] = [startOf(work), performance.now()];
    this.#kept.add(work.branch);
    if (branch) keepBranchLog(this.#place, branch);
    this.#gitMs -= performance.now() - began;
  }

  #ask(key: string, work: Work, ask: () => Fate): Fate | "unchecked" {
    const place = this.#place;
    this.#stored ??= {
      head: commitOf(place),
      here: readJson<Answers>(this.#file(hash(place.checkout))) ?? {},
      anywhere: readJson<Answers>(this.#file("anywhere")) ?? {},
    };
    const { head, here, anywhere } = this.#stored;
    // Work may go on at the same commit, so an answer says nothing of a later insight.
    const covering = (answer: Answer | undefined): Answer | undefined =>
      answer?.fate && !(Date.parse(work.at ?? "") > answer.at) ? answer : undefined;
    const [known, seen] = [covering(here[key]), covering(anywhere[key])];
    if (known?.fate === "landed") return "landed";
    if (this.#gitMs <= 0) return known?.fate === "abandoned" ? "abandoned" : "unchecked";

    const began = performance.now();
    const refs = this.#refsOf(startOf(work).branch);
    let fate: Fate | undefined = known?.head === head && known.refs === refs ? known.fate : undefined;
    if (!fate) {
      // Git prunes a deleted branch's commits after some weeks, so what any checkout found out before that is kept.
      fate = seen?.fate === "landed" && seen.head && isAncestor(place.checkout, seen.head) ? "landed" : ask();
      if (fate === "untraced" && seen?.fate === "abandoned") fate = "abandoned";
      here[key] = { fate, at: Date.now(), head, refs };
      if (seen?.fate !== "landed") anywhere[key] = fate === "landed" || fate === "abandoned" ? here[key] : undefined;
      this.#isChanged = true;
    }
    this.#gitMs -= performance.now() - began;
    return fate;
  }

  /** Changes when the branch moves or, once it is gone, when a fetch or a push may have changed its fate. */
  #refsOf(branch: string | null): string {
    const refs =
      this.#refs.get(branch) ?? (branch && commitOf(this.#place, branch)) ?? branchesStamp(this.#place, branch);
    this.#refs.set(branch, refs);
    return refs;
  }

  #file(name: string): string {
    return join(this.#place.state, "landed", `${name}.json`);
  }
}
