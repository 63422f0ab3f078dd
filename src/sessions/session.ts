import { Reader } from "../delivery/reader.ts";
import type { Channel } from "../delivery/rules.ts";
import { KhalaError } from "../errors.ts";
import type { Entry } from "../format/entries.ts";
import { hash } from "../format/hash.ts";
import type { Author } from "../store/messages.ts";
import type { Place } from "../store/place.ts";
import type { Project } from "../store/project.ts";
import type { Journal } from "./journal.ts";
import type { Profile } from "./roster.ts";
import { rosterOf } from "./roster.ts";

/** The `host` of sessions that joined from a shell or a program, and of those that joined with the `join` tool. */
export const SHELL_HOST = "cli";
export const PLAIN_MCP_HOST = "mcp";

export function sessionKey(host: string, id: string): string {
  return hash(`${host} ${id}`);
}

/** A session that has joined, or one of its subagents. Several processes may hold the same one at once. */
export class Session {
  readonly project: Project;
  readonly key: string;
  /** The checkout that it works in now. */
  place: Place;
  /** Set on the stand-in for a subagent, which has a reader of its own and shares all else with its parent. */
  readonly parent: Session | undefined;
  readonly reader: Reader;
  /** True in a process that stays for the session's life, and so can afford an index and background work. */
  isLongLived = false;
  /** In a process that does not stay: has another one compare the checkouts. */
  startCheck: ((checkout: string) => void) | undefined;
  /** The latest prompts, oldest first. They are the user's words, so they stay in memory. */
  readonly prompts: string[] = [];
  readonly #subagents = new Map<string, Session>();
  #profile: Profile;

  constructor(project: Project, profile: Profile, place: Place, subagent?: { parent: Session; id: string }) {
    this.project = project;
    this.key = profile.key;
    this.#profile = profile;
    this.place = place;
    this.parent = subagent?.parent;
    this.reader = new Reader(rosterOf(project).folderOf(profile.key), subagent?.id);
  }

  /** As of the last `reload` or `update`. */
  get profile(): Profile {
    return this.parent?.profile ?? this.#profile;
  }

  get name(): string {
    return this.profile.name;
  }

  get author(): Author {
    return { name: this.name, by: this.profile.author, place: this.place };
  }

  get channel(): Channel {
    // Until a hook has been heard from, the host may not have Khala installed.
    return this.profile.process ? "tools" : "shell";
  }

  /** The whole session's journal, also from a subagent: its edits, its notes and its memo. */
  get journal(): Journal {
    return (this.parent ?? this).reader.journal;
  }

  /** Takes in what other processes have recorded. False once it has left, or its state is lost. */
  reload(): boolean {
    const profile = rosterOf(this.project).profile(this.key);
    if (!profile) return false;
    this.#profile = profile;
    this.journal.refresh();
    return profile.state !== "left";
  }

  update(change: Partial<Profile>): void {
    const profile = { ...(rosterOf(this.project).profile(this.key) ?? this.#profile), ...change };
    rosterOf(this.project).save(profile);
    (this.parent ?? this).#profile = profile;
  }

  subagent(id: string): Session {
    const subagent =
      this.#subagents.get(id) ?? new Session(this.project, this.profile, this.place, { parent: this, id });
    subagent.isLongLived = this.isLongLived;
    subagent.startCheck = this.startCheck;
    subagent.reader.journal.refresh();
    this.#subagents.set(id, subagent);
    return subagent;
  }

  /** Their state is on disk, so one that goes on merely loads it again. */
  dropSubagents(): void {
    this.#subagents.clear();
  }

  /** An entry by hand under its name is its own. One from an earlier holder of the name is not. */
  wrote({ session, meta }: Entry): boolean {
    const { name, author } = this.profile;
    return meta.machine === undefined && session === name && (meta.by === undefined || meta.by === author);
  }
}

export function notJoined(who: string, remedy: string): KhalaError {
  return new KhalaError("not-joined", `${who} has not joined Khala. ${remedy}`);
}
