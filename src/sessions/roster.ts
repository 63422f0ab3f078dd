import { mkdirSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { checkoutAt, checkoutId } from "../git/checkout-id.ts";
import { namesIn, readJson, replaceFile, stampOf, statOf } from "../store/files.ts";
import type { Place } from "../store/place.ts";
import type { ProcessMark } from "../store/process.ts";
import type { Project } from "../store/project.ts";
import { DAY_MS } from "../text/duration.ts";
import { heartbeatFolder } from "./heartbeat.ts";
import { type Presence, presenceOf } from "./presence.ts";

export type { Presence };

export interface Profile {
  /** Names the session's folder. Made from the host's session id, never from the name. */
  readonly key: string;
  /** Stored as `by` in its entries, since a name can pass to another session. It outlasts a change of id. */
  readonly author: string;
  readonly name: string;
  /** Khala chose the name, and will make a better one from the first task that is stated. */
  readonly isNameProvisional?: boolean | undefined;
  /** Empty until it is stated. */
  readonly task: string;
  readonly host: string;
  readonly checkout: string;
  /** The same for all who work in one checkout, wherever each has it mounted. */
  readonly checkoutId: string;
  readonly gitFolder?: string | undefined;
  /** Only in the profile of a subagent with a worktree of its own: see `workers`. */
  readonly subagent?: { readonly parentKey: string; readonly id: string };
  readonly joinedAt: number;
  /**
   * `clearing`: it is about to go on under a new id. `ended`: its host has let go of it and may resume it.
   * `left`: it takes no part until it joins again.
   */
  readonly state: "working" | "waiting" | "clearing" | "ended" | "left";
  readonly process?: ProcessMark | undefined;
  /** The host's own process, which keeps the session alive while its server is being restarted. */
  readonly client?: ProcessMark | undefined;
  /** Where it has moved to another process without a break: the one in which this life of it began. */
  readonly firstProcess?: ProcessMark | undefined;
}

export interface Member extends Profile {
  readonly presence: Presence;
  readonly lastSeen: number;
}

const SESSIONS = "sessions";
const LISTED_FOR = DAY_MS;
const RESUMABLE_FOR = 90 * DAY_MS;

/** The sessions of one project on this machine. */
export class Roster {
  /** One empty file per recent session, touched when it acts. Listing these avoids reading every past session. */
  readonly recentFolder: string;
  readonly #place: Place;
  readonly #sessions: string;
  readonly #profiles = new Map<string, { stamp: string; profile: Profile | undefined }>();

  constructor({ place }: Project) {
    const { state } = place;
    this.#place = place;
    this.recentFolder = join(state, "recent");
    this.#sessions = join(state, SESSIONS);
  }

  folderOf(key: string): string {
    return join(this.#sessions, key);
  }

  profile(key: string): Profile | undefined {
    const path = join(this.#sessions, key, "profile.json");
    const stamp = stampOf(statOf(path));
    if (!stamp) return undefined;
    let cached = this.#profiles.get(key);
    if (cached?.stamp !== stamp) {
      const profile = readJson<Profile>(path);
      const isSound = profile?.key === key && [profile.name, profile.task, profile.checkout].every(isText);
      // An earlier release stored the name in place of a task that was not stated.
      const task = profile?.task === profile?.name ? "" : (profile?.task ?? "");
      cached = { stamp, profile: isSound ? this.asSeenHere({ ...profile, task }) : undefined };
      this.#profiles.set(key, cached);
    }
    return cached.profile;
  }

  /** With the paths that this process has for its checkout, which a container may have mounted elsewhere. */
  asSeenHere(profile: Profile): Profile {
    const { git, root } = this.#place;
    // The last release stored no id.
    const { checkoutId: id = checkoutId(placeIn(this.#place, profile)) } = profile;
    const checkout = checkoutAt(this.#place, id);
    if (!git || !profile.gitFolder || !checkout || checkout === profile.checkout) return { ...profile, checkoutId: id };
    const gitFolder = checkout === root ? git.common : join(git.common, "worktrees", basename(profile.gitFolder));
    return { ...profile, checkoutId: id, checkout, gitFolder };
  }

  save(profile: Profile): void {
    replaceFile(join(this.#sessions, profile.key, "profile.json"), JSON.stringify(profile));
    this.touch(profile.key);
  }

  touch(key: string): void {
    const path = join(this.recentFolder, key);
    if (statOf(path)) {
      utimesSync(path, new Date(), new Date());
    } else {
      mkdirSync(this.recentFolder, { recursive: true });
      writeFileSync(path, "");
    }
  }

  unlist(key: string): void {
    rmSync(join(this.recentFolder, key), { force: true });
  }

  member(key: string): Member | undefined {
    const profile = this.profile(key);
    if (!profile) return undefined;
    const lastSeen = statOf(join(this.recentFolder, key))?.mtimeMs ?? profile.joinedAt;
    return { ...profile, lastSeen, presence: presenceOf(this.#place, profile, Date.now() - lastSeen) };
  }

  /** Live sessions and those gone for less than a day, in the order they joined. */
  members(): Member[] {
    return namesIn(this.recentFolder)
      .flatMap((key) => this.member(key) ?? [])
      .filter((member) => member.presence !== "gone" || Date.now() - member.lastSeen < LISTED_FOR)
      .sort((a, b) => a.joinedAt - b.joinedAt);
  }

  /** Every session that a host may still resume, by when it last acted. Each is read only when it is reached. */
  *newestFirst(): Generator<Profile> {
    const actedAt = (key: string): number =>
      (statOf(join(this.recentFolder, key)) ?? statOf(this.folderOf(key)))?.mtimeMs ?? 0;
    const isListed = new Set(namesIn(this.recentFolder));
    const keys = namesIn(this.#sessions).map((key) => ({ key, isListed: isListed.has(key), at: actedAt(key) }));
    for (const { key } of keys.sort((a, b) => Number(b.isListed) - Number(a.isListed) || b.at - a.at)) {
      const profile = this.profile(key);
      if (profile) yield profile;
    }
  }

  /** Whether any session has ever joined here. */
  isInUse(): boolean {
    return statOf(this.#sessions) !== undefined;
  }

  live(): Member[] {
    return this.members().filter((member) => member.presence !== "gone");
  }

  /** Stops listing sessions that are long gone, and forgets those that no host would still resume. */
  sweep(): void {
    const listed = new Set(this.members().map((member) => member.key));
    const removeIfOlder = (path: string, age: number): void => {
      if (Date.now() - (statOf(path)?.mtimeMs ?? Infinity) > age) rmSync(path, { recursive: true, force: true });
    };
    for (const key of namesIn(this.recentFolder))
      if (!listed.has(key)) removeIfOlder(join(this.recentFolder, key), LISTED_FOR);
    for (const key of namesIn(this.#sessions)) if (!listed.has(key)) removeIfOlder(this.folderOf(key), RESUMABLE_FOR);
    const heartbeats = heartbeatFolder(this.#place);
    for (const name of namesIn(heartbeats)) removeIfOlder(join(heartbeats, name), LISTED_FOR);
  }
}

export function rosterOf(project: Project): Roster {
  return project.state(Roster);
}

export function whereabouts(place: Place): Pick<Profile, "checkout" | "checkoutId" | "gitFolder"> {
  return { checkout: place.checkout, checkoutId: checkoutId(place), gitFolder: place.git?.folder };
}

/** `place` is any place of the project. */
export function placeIn(place: Place, { checkout, gitFolder }: Pick<Profile, "checkout" | "gitFolder">): Place {
  return {
    ...place,
    checkout,
    git: gitFolder && place.git ? { folder: gitFolder, common: place.git.common } : undefined,
  };
}

export function sessionFolder({ state }: Place, key: string): string {
  return join(state, SESSIONS, key);
}

function isText(value: unknown): boolean {
  return typeof value === "string";
}
