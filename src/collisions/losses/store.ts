import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { KhalaError } from "../../errors.ts";
import { Journal, type StateKind } from "../../sessions/journal.ts";
import { summaryPath } from "../../sessions/journal-summary.ts";
import { type Profile, rosterOf } from "../../sessions/roster.ts";
import type { Session } from "../../sessions/session.ts";
import { sessionOf } from "../../sessions/siblings.ts";
import { workers } from "../../sessions/workers.ts";
import { namesIn, randomToken, statOf } from "../../store/files.ts";
import { keptFolder } from "../../store/place.ts";
import type { Project } from "../../store/project.ts";
import { DAY_MS } from "../../text/duration.ts";
import { contentAt } from "./content.ts";

// Each worker has a folder with a copy of each of its uncommitted files, and a journal that says what they are. Plain
// copies can be made inside the hook that reports the edit, so no loss falls between an edit and the next check.

/** One uncommitted file, as it last was. */
export interface KeptFile {
  readonly checkoutId: string;
  readonly path: string;
  /** The commit that it differs from. */
  readonly head: string | null;
  readonly keptAt: number;
  /** Changes whenever the file on disk does. */
  readonly stamp: string;
  readonly kind: "file" | "executable" | "link" | "deleted";
  readonly size: number;
  /** The name of its copy, or why there is none. */
  readonly copy?: string | undefined;
  readonly unkept?: "ignored" | "secret" | "large" | undefined;
  /** The owner's edit tool left it so. */
  readonly isEdited: boolean;
  /** No edit or command named it, so some tool may have written it along the way. */
  readonly isByProduct: boolean;
  /** Set while it is in the stash of this id, and not on disk. */
  readonly stash?: string | undefined;
}

export interface KeptLoss {
  readonly id: string;
  readonly at: number;
  /** The session that caused it, and the kind of command, where those are known. */
  readonly by: string | null;
  readonly command: string | null;
  /** All of one checkout. */
  readonly files: readonly KeptFile[];
}

interface Kept {
  owner: Profile | undefined;
  /** Changes with HEAD and with the stash. */
  gitStamp: string;
  readonly files: Map<string, KeptFile>;
  losses: KeptLoss[];
}

export interface KeptChange {
  readonly owner?: Profile | undefined;
  readonly gitStamp?: string | undefined;
  readonly drop?: readonly string[];
  readonly keep?: readonly KeptFile[];
  readonly losses?: readonly KeptLoss[];
}

/** How often a change is worked out again when other processes keep getting in first. */
export const ATTEMPTS = 3;
const KEPT_MS = DAY_MS;
const JOURNAL = "journal.jsonl";
/** A copy is written a moment before the journal names it. */
const UNNAMED_MS = 60_000;

const KEPT: StateKind<Kept, KeptChange> = {
  name: "kept",
  hasSummary: true,
  initial: () => ({ owner: undefined, gitStamp: "", files: new Map(), losses: [] }),
  apply(state, { owner, gitStamp, drop = [], keep = [], losses = [] }) {
    state.owner = owner ?? state.owner;
    state.gitStamp = gitStamp ?? state.gitStamp;
    for (const key of drop) state.files.delete(key);
    for (const file of keep) state.files.set(keyOf(file), file);
    state.losses.push(...losses);
  },
};

export function keyOf({ checkoutId, path, stash }: Pick<KeptFile, "checkoutId" | "path" | "stash">): string {
  return `${stash ?? checkoutId}\0${path}`;
}

/** One worker's kept files and losses. */
export class KeptWork {
  readonly #parent: string;
  readonly #folder: string;
  readonly #journal: Journal<Kept, KeptChange>;

  constructor({ place }: Project, author: string) {
    this.#parent = keptFolder(place);
    this.#folder = join(this.#parent, author);
    this.#journal = new Journal(join(this.#folder, JOURNAL), KEPT, place);
  }

  read(): Readonly<Kept> {
    return this.#journal.read();
  }

  get version(): number {
    return this.#journal.version;
  }

  /** Those of the past day, oldest first. */
  get losses(): KeptLoss[] {
    return this.read().losses.filter(({ at }) => Date.now() - at < KEPT_MS);
  }

  get bytes(): number {
    return this.#named().reduce((sum, { copy, size }) => sum + (copy ? size : 0), 0);
  }

  hasCopyOf({ copy }: KeptFile): boolean {
    return copy !== undefined && statOf(join(this.#folder, copy)) !== undefined;
  }

  /** As latin1. Undefined if there is no copy. */
  contentOf({ copy }: KeptFile): string | undefined {
    return copy === undefined ? undefined : contentAt(join(this.#folder, copy));
  }

  /** Returns the copy's name. */
  addCopy(content: string): string {
    const name = randomToken();
    this.#create();
    writeFileSync(join(this.#folder, name), content, { encoding: "latin1", mode: 0o600 });
    return name;
  }

  /** False if another process has changed it since `version`. Either way, copies that nothing names any more go. */
  change(change: KeptChange, version: number): boolean {
    this.#create();
    const { files } = this.read();
    const { drop = [], keep = [] } = change;
    const touched = [...keep, ...[...drop, ...keep.map(keyOf)].flatMap((key) => files.get(key) ?? [])];
    const isStored = this.#journal.commit(change, version);
    this.#removeUnnamed(touched.flatMap(({ copy }) => copy ?? []));
    return isStored;
  }

  /** Removes the copies of losses that are a day old, and everything a day after its last change unless `isLive`. */
  expire(isLive: boolean): void {
    const ageOf = (name: string): number => Date.now() - (statOf(join(this.#folder, name))?.mtimeMs ?? 0);
    // Another process may have made the folder, and not yet its journal.
    if (!isLive && ageOf(statOf(join(this.#folder, JOURNAL)) ? JOURNAL : ".") > KEPT_MS)
      rmSync(this.#folder, { recursive: true, force: true });
    else {
      const copies = namesIn(this.#folder).filter((name) => name !== JOURNAL && name !== summaryPath(JOURNAL));
      this.#removeUnnamed(copies.filter((name) => ageOf(name) > UNNAMED_MS));
    }
  }

  #named(): KeptFile[] {
    return [...this.read().files.values(), ...this.losses.flatMap(({ files }) => files)];
  }

  #removeUnnamed(copies: readonly string[]): void {
    const named = new Set(this.#named().map(({ copy }) => copy));
    for (const copy of copies) if (!named.has(copy)) rmSync(join(this.#folder, copy), { force: true });
  }

  #create(): void {
    if (statOf(this.#folder)) return;
    // A project that was deleted must not come back as an empty shell.
    if (!statOf(dirname(this.#parent))) throw new KhalaError("unavailable", `${dirname(this.#parent)} is gone`);
    mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
    // KHALA_DIR can put this folder inside a checkout.
    writeFileSync(join(this.#parent, ".gitignore"), "*\n");
  }
}

class OpenStores {
  readonly byAuthor = new Map<string, KeptWork>();
}

export function keptWorkOf(project: Project, author: string): KeptWork {
  const { byAuthor } = project.state(OpenStores);
  const store = byAuthor.get(author) ?? new KeptWork(project, author);
  byAuthor.set(author, store);
  return store;
}

/** The worker that has kept files under this `author`, live or not. */
export function ownerOf(project: Project, author: string): Session | undefined {
  const { owner } = keptWorkOf(project, author).read();
  if (!owner) return undefined;
  const roster = rosterOf(project);
  // A session takes another key when its conversation is cleared, and another name when it joins again.
  const current = roster.members().findLast((member) => member.author === author);
  return sessionOf(project, current ?? roster.asSeenHere(owner));
}

export function keptAuthors({ place }: Project): string[] {
  return namesIn(keptFolder(place)).filter((name) => !name.startsWith("."));
}

/** There is no daemon, so this runs whenever a session joins or leaves, and with `khala recover`. */
export function expireKeptWork(project: Project): void {
  const authors = keptAuthors(project);
  const live = new Set(authors.length > 0 ? workers(project).map(({ author }) => author) : []);
  for (const author of authors) keptWorkOf(project, author).expire(live.has(author));
}
