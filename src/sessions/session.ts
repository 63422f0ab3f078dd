import { rmSync } from "node:fs";
import { join } from "node:path";
import { KhalaError } from "../errors.ts";
import type { Entry } from "../format/entries.ts";
import { hash } from "../format/hash.ts";
import { namesIn } from "../store/files.ts";
import type { Author } from "../store/messages.ts";
import type { Place } from "../store/place.ts";
import type { Project } from "../store/project.ts";
import { Journal, type StateKind } from "./journal.ts";
import { type Profile, rosterOf } from "./roster.ts";

/** The `host` of sessions that joined from a shell or a program, and of those that joined with the `join` tool. */
export const SHELL_HOST = "cli";
export const PLAIN_MCP_HOST = "mcp";

/** How the agent reaches Khala: through tools, or through a shell. */
export type Channel = "tools" | "shell";

const SUBAGENT = "agent-";

export function sessionKey(host: string, id: string): string {
  return hash(`${host} ${id}`);
}

/** By path, so that a process replays each journal once. */
class OpenJournals {
  readonly byPath = new Map<string, unknown>();
}

/** A session that has joined, or one of its subagents. Several processes may hold the same one at once. */
export class Session {
  readonly project: Project;
  readonly key: string;
  /** The checkout that it works in now. */
  place: Place;
  /** Set for a subagent, which shares its parent's profile and most of its state. */
  readonly parent: Session | undefined;
  /** Set for a subagent in a worktree of its own. */
  ownProfile: Profile | undefined;
  /** The latest prompts, oldest first. They are the user's words, so they stay in memory. */
  readonly prompts: string[] = [];
  /** A short name for the subagent, safe in files. */
  readonly #agent: string | undefined;
  /** What the paths of its own files start with. */
  readonly #fileStem: string;
  readonly #subagents = new Map<string, Session>();
  readonly #states = new Map<unknown, unknown>();
  #profile: Profile;

  constructor(project: Project, profile: Profile, place: Place, subagent?: { parent: Session; id: string }) {
    this.project = project;
    this.key = profile.key;
    this.#profile = profile;
    this.place = place;
    this.parent = subagent?.parent;
    this.#agent = subagent && hash(subagent.id);
    this.#fileStem = join(rosterOf(project).folderOf(this.key), this.#agent ? SUBAGENT + this.#agent : "main");
  }

  /** As of the last `reload` or `update`. */
  get profile(): Profile {
    return this.parent?.profile ?? this.#profile;
  }

  /** Who answers for its changes: the session, or a subagent with a worktree of its own. See `workers`. */
  get worker(): Profile {
    return this.ownProfile ?? this.profile;
  }

  get name(): string {
    return this.profile.name;
  }

  get author(): Author {
    return { name: this.name, by: this.profile.author, agent: this.#agent, place: this.place };
  }

  get channel(): Channel {
    // Until a hook has been heard from, the host may not have Khala installed.
    return this.profile.process ? "tools" : "shell";
  }

  /** A feature's stored state for this session. */
  journal<State, Change>(kind: StateKind<State, Change>): Journal<State, Change> {
    const isOwn = kind.isPerAgent || (kind.isPerWorker && this.ownProfile !== undefined);
    if (this.parent && !isOwn) return this.parent.journal(kind);
    const { byPath } = this.parent ? this.state(OpenJournals) : this.project.state(OpenJournals);
    const path = this.fileFor(`${kind.name}.jsonl`);
    if (!byPath.has(path)) byPath.set(path, new Journal(path, kind, this.project.place));
    return byPath.get(path) as Journal<State, Change>;
  }

  /** What a feature keeps in memory for this session or subagent: the one instance of its class, made on first use. */
  state<T>(Kind: new (session: Session) => T): T {
    if (!this.#states.has(Kind)) this.#states.set(Kind, new Kind(this));
    return this.#states.get(Kind) as T;
  }

  /** The path of a file of this session's or subagent's own. */
  fileFor(name: string): string {
    return `${this.#fileStem}.${name}`;
  }

  /** Takes in the profile as other processes have changed it. False once it has left, or its state is lost. */
  reload(): boolean {
    const profile = rosterOf(this.project).profile(this.key);
    if (!profile) return false;
    this.#profile = profile;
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
    this.#subagents.set(id, subagent);
    return subagent;
  }

  /** Frees their memory. Their state is on disk, so one that goes on merely loads it again. */
  unloadSubagents(): void {
    this.#subagents.clear();
  }

  /** An entry by hand under its name is its own. One from an earlier holder of the name is not. */
  wrote({ session, meta }: Entry): boolean {
    const { name, author } = this.profile;
    return meta.machine === undefined && session === name && (meta.by === undefined || meta.by === author);
  }

  /** Whether this very agent wrote it, and not its parent or another of the session's subagents. */
  wroteItself(entry: Entry): boolean {
    return this.wrote(entry) && entry.meta.agent === this.#agent;
  }
}

/** A long session starts hundreds of subagents, and each has a key for every insight. One that goes on is briefed again. */
export function deleteSubagentFiles(project: Project, key: string): void {
  const folder = rosterOf(project).folderOf(key);
  for (const name of namesIn(folder)) if (name.startsWith(SUBAGENT)) rmSync(join(folder, name), { force: true });
}

export function notJoined(who: string, remedy: string): KhalaError {
  return new KhalaError("not-joined", `${who} has not joined Khala. ${remedy}`);
}
