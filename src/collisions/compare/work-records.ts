import { rmSync } from "node:fs";
import { join } from "node:path";
import { hash } from "../../format/hash.ts";
import { type Profile, type Roster, rosterOf } from "../../sessions/roster.ts";
import { namesIn, readJson, replaceFile, stampOf, statOf } from "../../store/files.ts";
import type { Project } from "../../store/project.ts";
import { DAY_MS } from "../../text/duration.ts";
import type { SideSession } from "./findings.ts";

// Who worked where. Git does not know, and it must be known after the session, its worktree and its branch are gone.

export interface WorkRecord {
  readonly session: SideSession;
  readonly checkoutId: string;
  readonly branch: string | null;
  readonly head: string | null;
  /** When it was last seen there, to the minute. */
  readonly at: number;
}

/** A change that a check saw a session make to a file, as two blob ids. */
export interface SeenChange {
  readonly path: string;
  readonly before: string;
  readonly after: string;
  readonly session: SideSession;
}

/** Finished work that has not landed by then was given up. */
export const KEPT_MS = 30 * DAY_MS;
const MINUTE = 60_000;
const MOST_CHANGES = 2000;

export class WorkRecords {
  readonly #roster: Roster;
  readonly #records: string;
  readonly #changes: string;
  #known = { stamp: "", records: [] as WorkRecord[] };

  constructor(project: Project) {
    const { place } = project;
    this.#roster = rosterOf(project);
    this.#records = join(place.state, "work");
    this.#changes = join(place.state, "work-changes");
  }

  /** The latest first. */
  all(): WorkRecord[] {
    const stamp = stampOf(statOf(this.#records));
    if (stamp !== this.#known.stamp) {
      this.#known = { stamp, records: readAll<WorkRecord>(this.#records).sort((a, b) => b.at - a.at) };
    }
    return this.#known.records.filter(({ at }) => Date.now() - at < KEPT_MS).map((record) => this.#withTask(record));
  }

  note(record: Omit<WorkRecord, "at">): void {
    const file = join(this.#records, `${hash(`${record.session.author} ${record.checkoutId} ${record.branch}`)}.json`);
    const { at = 0, ...known } = readJson<WorkRecord>(file) ?? {};
    if (Math.abs(Date.now() - at) < MINUTE && JSON.stringify(known) === withoutTasks(record)) return;
    if (at === 0) for (const folder of [this.#records, this.#changes]) removeOld(folder);
    replaceFile(file, withoutTasks({ ...record, at: Date.now() }));
  }

  /** Those to other files stay, because work that has landed is no longer among a side's changes. */
  noteChanges(where: string, changes: readonly SeenChange[]): void {
    const file = join(this.#changes, `${hash(where)}.json`);
    const paths = new Set(changes.map(({ path }) => path));
    const others = readJson<SeenChange[]>(file)?.filter(({ path }) => !paths.has(path)) ?? [];
    replaceFile(file, withoutTasks([...changes, ...others].slice(0, MOST_CHANGES)));
  }

  changesTo(path: string): SeenChange[] {
    const all = readAll<SeenChange[]>(this.#changes).flat();
    return all.filter((change) => change.path === path).map((change) => this.#withTask(change));
  }

  #withTask<T extends { readonly session: SideSession }>(stored: T): T {
    const { key, name, joinedAt } = stored.session;
    const profile = this.#roster.profile(key);
    // A session that has joined again has another task by now.
    const task = profile && profile.joinedAt <= joinedAt ? profile.task : name;
    return { ...stored, session: { ...stored.session, task } };
  }
}

/** A task is kept only in its session's profile, where a purge finds it. */
function withoutTasks(value: object): string {
  return JSON.stringify(value, (key, field) => (key === "task" ? undefined : field));
}

function readAll<T>(folder: string): T[] {
  return namesIn(folder).flatMap((name) => {
    const value = name.endsWith(".json") ? readJson<T>(join(folder, name)) : undefined;
    return value ? [value] : [];
  });
}

function removeOld(folder: string): void {
  for (const name of namesIn(folder)) {
    const file = join(folder, name);
    if (Date.now() - (statOf(file)?.mtimeMs ?? Infinity) > KEPT_MS) rmSync(file, { force: true });
  }
}

export function sideSession(worker: SideSession & Pick<Profile, "subagent">): SideSession {
  const { key, subagent, author, name, task, joinedAt } = worker;
  return { key: subagent?.parentKey ?? key, author, name, task, joinedAt };
}
