import { join } from "node:path";
import { quietly } from "../errors.ts";
import type { InsightEntry } from "../format/entries.ts";
import { hash } from "../format/hash.ts";
import { commitOf } from "../git/head.ts";
import { hasLanded } from "../git/landed.ts";
import { readJson, replaceFile, statOf } from "../store/files.ts";
import type { Place } from "../store/place.ts";

/** By the work's branch and commit: when it was found to have landed, else the commits at which it had not. */
type Answers = Record<string, number | string>;

/** Git's share of one answer. What is not asked in time keeps its mark, which errs on the safe side. */
const GIT_MS = 200;

/** Tells, for one answer, whether insights' work is in this checkout's history. Git is asked as seldom as possible. */
export function landings(place: Place): (entry: InsightEntry) => boolean {
  if (!place.git) return () => false;
  const file = join(place.state, "landed", `${hash(place.checkout)}.json`);
  const movedAt = statOf(join(place.git.folder, "logs", "HEAD"))?.mtimeMs ?? Infinity;
  const deadline = Date.now() + GIT_MS;
  let cache: { head: string | null; answers: Answers } | undefined;

  return ({ branch, at, meta }) => {
    // Nothing has entered the history since the insight was written. This is the usual case for news.
    if (at && movedAt < Date.parse(at)) return false;
    const commit = typeof meta.commit === "string" ? meta.commit : null;
    cache ??= { head: commitOf(place), answers: readJson<Answers>(file) ?? {} };
    const { head, answers } = cache;
    const work = `${branch} ${commit}`;
    // Work may go on at the same commit, so an earlier answer says nothing of a later insight.
    const known = answers[work];
    if (typeof known === "number" && !(Date.parse(at ?? "") > known)) return true;
    const commits = `${head} ${branch && commitOf(place, branch)}`;
    if (known === commits || Date.now() > deadline) return false;

    const isLanded = hasLanded(place.checkout, { branch, commit, at });
    answers[work] = isLanded ? Date.now() : commits;
    // Only a cache, and a sandbox may forbid writing it.
    quietly(() => replaceFile(file, JSON.stringify(answers)));
    return isLanded;
  };
}
