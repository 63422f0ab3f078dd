import { resolve } from "node:path";
import type { ChangesOptions, ChangesReport } from "../collisions/changes/changes.ts";
import { type ClaimView, claimView } from "../collisions/claims/current.ts";
import { claimsAfterLandings } from "../collisions/claims/landing.ts";
import { findOverlaps, type OverlapOptions, type OverlapReport } from "../collisions/find-overlaps.ts";
import { type Loss, listLosses, type Recovery, recover } from "../collisions/losses/recover.ts";
import type { MergeResult } from "../collisions/resolve/merge-command.ts";
import type { Route } from "../delivery/reading-state.ts";
import { checkName } from "../format/session-name.ts";
import { locate } from "../git/locate.ts";
import { hosts } from "../hosts/registry.ts";
import { type Digest, type DigestOptions, digest } from "../hub/digest/digest.ts";
import { joinSession, welcome } from "../hub/joining.ts";
import { type SessionStatus, sessionStatuses } from "../hub/status.ts";
import { cardsFor, LISTING_GIT_MS } from "../insights/cards.ts";
import { catalogOf } from "../insights/catalog.ts";
import { type Review, review } from "../insights/doubts/review.ts";
import { KnownHosts } from "../insights/promote/instruction-files.ts";
import { type Promotion, promote } from "../insights/promote/promote.ts";
import { type InsightList, listInsights, listStream, type MessageList, unreadableIn } from "../insights/read.ts";
import { searchInsights, searchStream } from "../insights/search.ts";
import { cardView, type Message, messageView } from "../insights/views.ts";
import { openProject } from "../recovery/backup.ts";
import { importHandWritten } from "../recovery/import.ts";
import { isAutoJoinOn, setAutoJoin } from "../sessions/auto-join.ts";
import { sessionNames } from "../sessions/names.ts";
import { rosterOf } from "../sessions/roster.ts";
import { Session, SHELL_HOST, sessionKey } from "../sessions/session.ts";
import { prepareStore } from "../store/append.ts";
import { randomToken, statOf } from "../store/files.ts";
import { givenPath } from "../store/paths.ts";
import type { Project } from "../store/project.ts";
import { type Report, reportOf, Writer } from "./writer.ts";

export interface SearchOptions {
  readonly session?: string | undefined;
  /** A file or folder. */
  readonly path?: string | undefined;
  /** Undated entries are left out. */
  readonly since?: Date | undefined;
  /** Also search the stream's last 4 MiB, about 20,000 lines. */
  readonly stream?: boolean | undefined;
  /** 20 unless given. */
  readonly limit?: number | undefined;
}

export interface SearchResult extends InsightList {
  readonly stream?: Message[];
}

/** A project's shared mind. Every call that runs no git is synchronous, and each sees what other processes have written. */
export class Khala {
  /** @internal */
  readonly project: Project;
  readonly #cwd: string;

  /** Finds the project that a folder belongs to. Nothing is created until something is written. */
  constructor(cwd: string = process.cwd()) {
    this.project = openProject(locate(cwd));
    this.project.state(KnownHosts).all = hosts;
    this.#cwd = cwd;
  }

  /** The `.khala` folder. */
  get folder(): string {
    return this.project.place.store;
  }

  /** Starts a session. If a live one has the name, this one gets a suffix: see the report's `session`. */
  join(name: string, task?: string): Report {
    return this.joinAs(undefined, name, task);
  }

  /** The writer of that name, which need not have joined. */
  as(name: string): Writer {
    const { project } = this;
    const checked = checkName(name);
    const holder = this.writerOf(sessionNames(project).holder(checked));
    if (holder?.name === checked) return holder;
    return new Writer({ project, author: { name: checked, place: project.place } }, this.#cwd);
  }

  /** Current insights in file order. With `all`, withdrawn and lapsed ones and retractions too. */
  insights(options?: { all?: boolean | undefined }): InsightList {
    return listInsights(this.refreshed(), options);
  }

  /** The whole stream up to 200 lines, else its last 100. With `all`, every line. */
  stream(options?: { all?: boolean | undefined }): MessageList {
    return listStream(this.refreshed(), options);
  }

  /** Current insights, best first. */
  search(text: string, { path, stream, limit = 20, ...filters }: SearchOptions = {}): SearchResult {
    const project = this.refreshed();
    const query = { ...filters, text, limit, path: path && givenPath(project.place, this.#cwd, path) };
    return {
      insights: searchInsights(project, query, cardsFor(project.place, LISTING_GIT_MS)).map(cardView),
      ...(stream && { stream: searchStream(project, query).map(messageView) }),
      unreadable: unreadableIn(project.insights, catalogOf(project)),
    };
  }

  /** The insights that may no longer hold in this checkout, with the reasons, and a few that may be worth promoting. */
  review(): Review {
    return review(this.refreshed());
  }

  /** Adds insights to the checkout's `AGENTS.md` or `CLAUDE.md`, or to the file `to`. That makes them instructions. */
  promote(ids: readonly string[], { to }: { to?: string | undefined } = {}): Promotion {
    return promote(this.refreshed(), ids, to === undefined ? undefined : resolve(this.#cwd, to));
  }

  /** Live sessions, and those gone for less than a day. */
  sessions(): SessionStatus[] {
    return sessionStatuses(this.refreshed());
  }

  /** Has git compare the live sessions' work as it is now. A conflict that it finds is in their next news. */
  overlaps(options?: OverlapOptions): Promise<OverlapReport> {
    return findOverlaps(this.project, options);
  }

  /** Sessions' work that has not landed, committed or not, as diffs. */
  async changes(options: ChangesOptions = {}): Promise<ChangesReport> {
    const { findChanges } = await import("../collisions/changes/changes.ts");
    return findChanges(this.project, { place: this.project.place, cwd: this.#cwd }, options);
  }

  /** Merges `ref` into this checkout, or takes over where git has stopped, and stages the recorded resolution. */
  async merge(ref?: string): Promise<MergeResult> {
    return (await import("../collisions/resolve/merge-command.ts")).mergeWithResolutions(this.project.place, ref);
  }

  /** What each session has done since then, a day ago unless given, and what needs the person now. */
  async digest({ since, mostInsights }: Pick<DigestOptions, "since" | "mostInsights"> = {}): Promise<Digest> {
    const project = this.refreshed();
    // Where no session has ever joined, a check would create Khala's state.
    const report = statOf(project.place.state) ? await findOverlaps(project) : undefined;
    return digest(project, { since, mostInsights, report });
  }

  /** The claims in force. Of two that cover a path, the first holds it. */
  claims(): ClaimView[] {
    return claimsAfterLandings(this.refreshed()).map(claimView);
  }

  /** The times in the past day that a session lost uncommitted work, oldest first. */
  losses(): Loss[] {
    return listLosses(this.project);
  }

  /** A patch that brings back what a session lost, or one loss by its id, or else all that was lost in this checkout. */
  recover(sessionOrLoss?: string): Promise<Recovery> {
    return recover(this.project, sessionOrLoss);
  }

  /** Whether each new agent session in the project joins by itself. */
  get autoJoin(): boolean {
    return isAutoJoinOn(this.project.place);
  }

  set autoJoin(on: boolean) {
    if (on) prepareStore(this.project);
    setAutoJoin(this.project.place, on);
  }

  /**
   * The project, once what was written by hand has been imported.
   * @internal
   */
  refreshed(): Project {
    importHandWritten(this.project);
    return this.project;
  }

  /** @internal */
  joinAs(within: { host: string; id: string } | undefined, name: string, task?: string, route?: Route): Report {
    const project = this.refreshed();
    const { host, id } = within ?? { host: SHELL_HOST, id: randomToken() + randomToken() };
    const session = joinSession(project, { key: sessionKey(host, id), host, place: project.place }, name, task);
    return reportOf(session, welcome(session, name, route));
  }

  /** @internal */
  writerOf(key: string | undefined): Writer | undefined {
    const { project } = this;
    const profile = key === undefined ? undefined : rosterOf(project).profile(key);
    return profile && profile.state !== "left"
      ? new Writer(new Session(project, profile, project.place), this.#cwd)
      : undefined;
  }
}
