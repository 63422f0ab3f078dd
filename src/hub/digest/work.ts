import { existsSync } from "node:fs";
import { type WorkRecord, WorkRecords } from "../../collisions/compare/work-records.ts";
import { arrivalOf } from "../../collisions/edits/branch.ts";
import { redact } from "../../format/secrets.ts";
import { commitsDuring, filesOfCommits, mainLineOf, type Target, whereLanded } from "../../git/branch-work.ts";
import { branchOf } from "../../git/head.ts";
import { uncommittedFiles } from "../../git/known-files.ts";
import { activityOf } from "../../sessions/activity.ts";
import type { Member } from "../../sessions/roster.ts";
import { PLAIN_MCP_HOST, SHELL_HOST } from "../../sessions/session.ts";
import { placeOf, sessionOf } from "../../sessions/siblings.ts";
import type { Project } from "../../store/project.ts";

/**
 * - `uncommitted`: some of it is only in the checkout.
 * - `committed`: it is on the session's branch, and has not landed.
 * - `abandoned`: the branch was deleted before it landed.
 * - `unknown`: there is no git, or no record of it.
 * - `unchecked`: git ran out of time before it came to this session.
 */
type WorkState = "none" | "uncommitted" | "committed" | "landed" | "abandoned" | "unknown" | "unchecked";

/** What one session has changed, and how far that has got. */
export interface SessionWork {
  readonly branch: string | null;
  readonly files: readonly string[];
  readonly state: WorkState;
  /** The branch that has it, once it has landed. */
  readonly landedIn: string | null;
}

/** Where a session worked on several branches, it is as far as the one that is furthest behind. */
const BY_PROGRESS: readonly WorkState[] = ["uncommitted", "committed", "abandoned", "unknown", "landed", "none"];
/** On the main line's own branch, what changed longer after a session's end is the user's. */
const AFTER_END_MS = 10 * 60_000;

type Stay = Pick<WorkRecord, "branch" | "checkoutId" | "at">;

function where({ branch, checkoutId }: Stay): string {
  return branch ?? checkoutId;
}

/** Asks git about sessions' work, for one answer and for about `gitMs`. */
export class WorkReader {
  readonly #project: Project;
  readonly #records: readonly WorkRecord[];
  readonly #members: ReadonlyMap<string, Member>;
  readonly #live: ReadonlySet<string>;
  readonly #deadline: number;
  readonly #uncommitted = new Map<string, string[]>();
  #mainLine: Target[] | undefined;

  constructor(project: Project, everyone: readonly Member[], gitMs: number) {
    this.#project = project;
    this.#records = project.state(WorkRecords).all();
    this.#members = new Map(everyone.map((member) => [member.author, member]));
    this.#live = new Set(everyone.flatMap(({ presence, author }) => (presence === "gone" ? [] : author)));
    this.#deadline = performance.now() + gitMs;
  }

  /** Whether it was the last to work on one of its branches, so that whatever is left there is its own. */
  wasLast({ author }: Member): boolean {
    const own = this.#records.filter(({ session }) => session.author === author);
    return own.some((record) => this.#records.find((each) => where(each) === where(record)) === record);
  }

  /** Its checkout, and the branches that it has worked on. Starts no git. */
  placesOf({ author, checkoutId }: Member): string[] {
    return [checkoutId, ...this.#records.filter(({ session }) => session.author === author).map(where)];
  }

  of(member: Member): SessionWork {
    const edited = this.#editsOf(member.author);
    const recorded: Stay[] = this.#records.filter(({ session }) => session.author === member.author);
    if (!this.#project.place.git || performance.now() > this.#deadline) {
      return { branch: null, files: edited, state: this.#project.place.git ? "unchecked" : "unknown", landedIn: null };
    }
    // It may have switched branches since it was last heard from.
    const now = this.#live.has(member.author) ? this.#branchIn(member) : undefined;
    const isNew = now !== undefined && !recorded.some(({ branch }) => branch === now);
    const stays = isNew ? [{ branch: now, checkoutId: member.checkoutId, at: Date.now() }, ...recorded] : recorded;
    const parts = stays.map((stay) => this.#during(member, stay, edited));
    parts.sort((a, b) => BY_PROGRESS.indexOf(a.state) - BY_PROGRESS.indexOf(b.state));
    const { branch = null, state = "unknown", landedIn = null } = parts[0] ?? {};
    const files = [...new Set(state === "unknown" ? edited : parts.flatMap((part) => part.files))];
    return { branch: branch && redact(branch).text, files, state, landedIn };
  }

  #during(member: Member, stay: Stay, edited: readonly string[]): SessionWork {
    const { place } = this.#project;
    const { branch } = stay;
    this.#mainLine ??= mainLineOf(place);
    const isMainLine = this.#mainLine.some(({ name }) => name === branch);
    const endOf = (author: string, at: number): number => (this.#live.has(author) ? Infinity : at);
    const end = endOf(member.author, Math.max(stay.at, member.lastSeen));
    const others = this.#records.filter(
      (each) =>
        each.session.author !== member.author &&
        each.branch === branch &&
        (branch !== null || each.checkoutId === stay.checkoutId) &&
        endOf(each.session.author, each.at) > member.joinedAt,
    );
    const takenOverAt = Math.min(...others.map(({ session }) => session.joinedAt).filter((at) => at >= end));
    // With others at work in the same place, the user among them, only its own edits are known to be the session's.
    const isShared =
      others.some(({ session }) => session.joinedAt < end) || (isMainLine && member.process !== undefined);
    // No edit of a session without hooks is seen, so it answers for whatever nobody else is known to have edited.
    const isUnseen = [SHELL_HOST, PLAIN_MCP_HOST].includes(member.host);
    const ofOthers = new Set(
      isShared && isUnseen ? others.flatMap(({ session }) => this.#editsOf(session.author)) : [],
    );
    const mayBeOwn = (path: string): boolean => (isShared ? isUnseen && !ofOthers.has(path) : true);
    const isOwn = (path: string): boolean => edited.includes(path) || (mayBeOwn(path) && !path.startsWith(".khala/"));

    const isThere = stay.checkoutId === member.checkoutId && this.#branchIn(member) === branch;
    const to =
      edited.length > 0 && isMainLine ? Infinity : Math.min(takenOverAt, isMainLine ? end + AFTER_END_MS : Infinity);
    const arrival = arrivalOf(sessionOf(this.#project, member));
    const checkout = isThere ? member.checkout : undefined;
    const commits = commitsDuring(place, { branch, checkout, from: member.joinedAt, to, arrival });
    const dirty = isThere ? this.#uncommittedIn(member) : [];
    const uncommitted = dirty.filter((path) => (takenOverAt < Infinity ? edited.includes(path) : isOwn(path)));
    const committed = filesOfCommits(place, commits ?? []).filter(isOwn);

    const work = { branch, files: [...uncommitted, ...committed], landedIn: null };
    const [latest] = commits ?? [];
    if (uncommitted.length > 0) return { ...work, state: "uncommitted" };
    if (!latest || committed.length === 0) {
      // A shell's edits are not seen, and those of a checkout that is gone may have been carried elsewhere.
      const isUntold = isShared
        ? member.process === undefined && edited.length === 0 && !(isUnseen && isThere)
        : !isThere && edited.length > 0;
      return { ...work, state: !commits || isUntold ? "unknown" : "none" };
    }
    const fate = isMainLine ? { name: branch } : whereLanded(place, branch, latest, this.#mainLine);
    if (typeof fate === "object") return { ...work, state: "landed", landedIn: fate.name };
    return { ...work, state: fate ?? "committed" };
  }

  #editsOf(author: string): string[] {
    const member = this.#members.get(author);
    return member ? [...activityOf(sessionOf(this.#project, member)).edits.keys()] : [];
  }

  /** Undefined if its checkout is gone. */
  #branchIn(member: Member): string | null | undefined {
    const isThere = existsSync(member.checkout) && existsSync(member.gitFolder ?? "");
    return isThere ? branchOf(placeOf(this.#project, member)) : undefined;
  }

  #uncommittedIn(member: Member): string[] {
    const files = this.#uncommitted.get(member.checkout) ?? uncommittedFiles(placeOf(this.#project, member));
    this.#uncommitted.set(member.checkout, files);
    return files;
  }
}
