import type { ChangesOptions, ChangesReport } from "../collisions/changes/changes.ts";
import { type ClaimOptions, claim, type Granted, release } from "../collisions/claims/claim.ts";
import type { ClaimView } from "../collisions/claims/current.ts";
import type { ResolveOptions, ResolveResult } from "../collisions/resolve/resolve.ts";
import { brief } from "../delivery/briefing.ts";
import type { Delivery } from "../delivery/delivery.ts";
import type { Route } from "../delivery/reading-state.ts";
import type { InsightEntry } from "../format/entries.ts";
import { deliverToVisitor, noteNews } from "../hub/deliver.ts";
import { leaveSession } from "../hub/joining.ts";
import { log, retract, retractAll, type Speaker, share } from "../hub/writing.ts";
import type { Withdrawal } from "../insights/retract.ts";
import { type Insight, insightView, type Message, messageView } from "../insights/views.ts";
import { importHandWritten } from "../recovery/import.ts";
import { resume } from "../sessions/membership.ts";
import { rosterOf } from "../sessions/roster.ts";
import { notJoined, Session } from "../sessions/session.ts";
import { placeOf } from "../sessions/siblings.ts";
import { subagentWorkers } from "../sessions/workers.ts";
import { tryOrLog } from "../store/error-log.ts";
import type { Written } from "../store/messages.ts";
import { givenPath } from "../store/paths.ts";

export interface InsightDraft {
  readonly title: string;
  readonly body: string;
  /** Files or folders that it is about, absolute or from the folder that was opened. Left out, a replacement keeps the old. */
  readonly paths?: readonly string[] | undefined;
  /** Ids of insights that it supersedes. */
  readonly replaces?: readonly string[] | undefined;
  /** How long it holds, such as "30m", "2h" or "3d". Left out, it holds until it is replaced or retracted. */
  readonly for?: string | undefined;
}

export type Recorded<T> = T & {
  /** The kinds of secret that were taken out before writing. */
  readonly redacted: readonly string[];
  /** Set when this writer had just stored the same, so that nothing was added and no session hears of it again. */
  readonly isRepeat?: true;
};

/** What an agent is given. */
export interface Report {
  readonly session: string;
  /** In the order shown, those shown by title included. */
  readonly insights: readonly Insight[];
  /** How many current insights a briefing left out. */
  readonly omitted: number;
  /** Empty when there is nothing new. */
  readonly text: string;
  /** A line for the user. */
  readonly notice: string | null;
}

/** Writes under one name. Reading news takes a session that has joined. */
export class Writer {
  /** @internal */
  readonly speaker: Speaker;
  readonly #cwd: string;

  /** @internal */
  constructor(speaker: Speaker, cwd: string) {
    this.speaker = speaker;
    this.#cwd = cwd;
  }

  get name(): string {
    return this.speaker.author.name;
  }

  /** Appends a line to the stream. One that starts with "Working on: " also sets a session's task. */
  log(message: string): Recorded<Message> {
    const { entry, redacted } = log(this.#speakerNow(), message);
    return { ...messageView(entry), redacted };
  }

  /** Appends an insight. Sharing the same one again returns the first, with `isRepeat`, and adds nothing. */
  share(draft: InsightDraft): Recorded<Insight> {
    const paths = draft.paths?.map((path) => givenPath(this.speaker.author.place, this.#cwd, path));
    return recordedInsight(share(this.#speakerNow(), { ...draft, paths }));
  }

  retract(id: string, reason: string): Recorded<Insight> {
    return recordedInsight(retract(this.#speakerNow(), id, reason));
  }

  /** Withdraws many insights, or none if one of them cannot be withdrawn. */
  retractAll(withdrawals: readonly Withdrawal[]): Recorded<Insight>[] {
    return retractAll(this.#speakerNow(), withdrawals).map(recordedInsight);
  }

  /** Announces a rework of files, folders or globs. Throws if another's claim already covers one of them. */
  claim(paths: readonly string[], options: ClaimOptions = {}): Granted {
    const { project, author } = this.#speakerNow();
    return claim(project, author, this.#cwd, paths, options);
  }

  /** Ends this writer's claims within the paths, or all of them, and returns those ended. */
  release(paths: readonly string[] = []): ClaimView[] {
    const { project, author } = this.#speakerNow();
    return release(project, author, this.#cwd, paths);
  }

  /** The other sessions' work that has not landed, as diffs. */
  async changes(options: ChangesOptions = {}): Promise<ChangesReport> {
    const { project, author } = this.#speakerNow();
    const { findChanges } = await import("../collisions/changes/changes.ts");
    return findChanges(project, { place: author.place, name: author.name, cwd: this.#cwd }, options);
  }

  /** Lays out a merged copy in the session's checkout. With `done` it records that copy, and with `abort` drops it. */
  async resolve(options: ResolveOptions = {}): Promise<ResolveResult> {
    const speaker = this.#speakerNow();
    const { project, author } = speaker;
    // A session's own checkout counts wherever the command runs, unless one of its subagents has this one.
    const worker =
      speaker instanceof Session
        ? (subagentWorkers(project).find(
            ({ checkout, subagent }) => checkout === author.place.checkout && subagent?.parentKey === speaker.key,
          ) ?? speaker.profile)
        : undefined;
    const place = worker ? placeOf(project, worker) : author.place;
    const { resolve } = await import("../collisions/resolve/resolve.ts");
    const result = await resolve(project, { place, name: author.name, channel: "shell" }, options);
    // No hook may follow, and a conflict that opens again before the next call would pass for the one already told.
    if (options.done && speaker instanceof Session) noteNews(speaker);
    return result;
  }

  /** What other sessions have shared since the last call or briefing, each insight once. */
  news(): Report {
    return this.newsBy(undefined);
  }

  brief(): Report {
    return this.briefBy(undefined);
  }

  /** @internal */
  newsBy(route: Route | undefined): Report {
    const session = this.session();
    return reportOf(session, deliverToVisitor(session, { route }));
  }

  /** @internal */
  briefBy(route: Route | undefined): Report {
    const session = this.session();
    return reportOf(session, brief(session, "refresh", { route }));
  }

  leave(): Report {
    const session = this.session();
    leaveSession(session);
    return reportOf(session, { text: `${session.name} has left.`, insights: [], omitted: 0 });
  }

  /** @internal */
  session(): Session {
    const speaker = this.#speakerNow();
    if (speaker instanceof Session) return speaker;
    throw notJoined(`"${this.name}"`, `Run \`khala join ${this.name}\`, or name a session that has with --as NAME.`);
  }

  #speakerNow(): Speaker {
    const { speaker } = this;
    importHandWritten(speaker.project);
    if (!(speaker instanceof Session)) return speaker;
    if (!speaker.reload()) return { project: speaker.project, author: speaker.author };
    const { project, key, channel } = speaker;
    // A host's session lives and dies with its host, whoever writes under its name.
    if (channel !== "shell") return speaker;
    // Presence is a courtesy. The write itself reports a full or read-only disk.
    tryOrLog(project.place, "record that a session is active", () => {
      if (rosterOf(project).member(key)?.presence === "gone") resume(speaker, undefined);
      rosterOf(project).touch(key);
    });
    return speaker;
  }
}

function recordedInsight({ entry, redacted, isRepeat }: Written<InsightEntry>): Recorded<Insight> {
  return { ...insightView(entry), redacted, ...(isRepeat && { isRepeat }) };
}

/** @internal */
export function reportOf({ name }: Session, { insights, omitted, text, notice }: Delivery): Report {
  return { session: name, insights: insights.map((doc) => insightView(doc)), omitted, text, notice: notice ?? null };
}
