import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../errors.ts";
import { purgedKeys } from "../recovery/purge/purged.ts";
import type { Lock } from "../store/lock.ts";
import type { Project } from "../store/project.ts";
import { watchFiles } from "../store/watch.ts";
import { Channel } from "./channel.ts";
import { dial, explainRefusal, learnFrom } from "./dial.ts";
import { Exchange } from "./exchange.ts";
import { Presence } from "./presence.ts";
import { Replica } from "./replica.ts";
import { type Report, readReport, writeReport } from "./report.ts";
import type { Server } from "./server.ts";
import { loadSettings, type Settings } from "./settings.ts";

const TICK_MS = 1000;
const REPORT_MS = { onChange: 100, always: 2000 };
/** The longest wait is what bounds the time to resume after the server's return. */
const RETRY_MS = { first: 100, longest: 800 };
const PARTING_MS = 800;

/** One process's time as the carrier: it connects, and connects again, for as long as it holds the lease. */
export class Term {
  readonly #project: Project;
  readonly #settings: Settings;
  readonly #lease: Lock;
  readonly #replica: Replica;
  readonly #ended = new AbortController();
  #server: Server;
  #link: { exchange: Exchange; presence: Presence; flush(): Promise<void> } | undefined;
  #reported = { text: "", at: 0 };
  #dropped: number;
  #lastError: Report["lastError"];

  constructor(project: Project, settings: Settings, lease: Lock) {
    this.#project = project;
    this.#settings = settings;
    this.#lease = lease;
    this.#replica = new Replica(project, settings);
    this.#server = settings.server;
    const earlier = readReport(project.place, settings);
    this.#dropped = earlier?.dropped ?? 0;
    this.#lastError = earlier?.lastError ?? null;
  }

  /** Resolves when the lease is lost, the settings change, or `stop` aborts. */
  async run(stop: AbortSignal): Promise<void> {
    const { insights, stream } = this.#project;
    const { signal } = this.#ended;
    const part = (): void => void this.#part();
    stop.addEventListener("abort", part);
    if (stop.aborted) part();
    const unwatch = watchFiles([insights.path, stream.path, purgedKeys(this.#project).path], () =>
      this.#link?.exchange.nudge(),
    );
    const ticker = setInterval(() => this.#attempt(() => this.#tick()), TICK_MS);
    for (let wait = RETRY_MS.first; !signal.aborted; wait = Math.min(2 * wait, RETRY_MS.longest)) {
      const started = Date.now();
      await this.#connect().catch((error) => this.#fail(error));
      if (Date.now() - started > 10 * RETRY_MS.longest) wait = RETRY_MS.first;
      await sleep(wait, undefined, { signal }).catch(() => {});
    }
    clearInterval(ticker);
    unwatch();
    stop.removeEventListener("abort", part);
  }

  async #connect(): Promise<void> {
    this.#checkStanding();
    const hangUp = new AbortController();
    const end = (): void => hangUp.abort();
    this.#ended.signal.addEventListener("abort", end);
    try {
      const connection = await dial(this.#server, this.#settings.credentials, hangUp.signal);
      this.#server = learnFrom(connection, this.#server);
      const channel = await Channel.open(connection, this.#replica.keyring.channel, this.#settings.replicas);
      const exchange = new Exchange(channel, this.#replica);
      const presence = new Presence(this.#project, this.#replica, channel);
      channel.onAnnouncement((data) => this.#attempt(() => presence.hear(data) || this.#dropped++));
      this.#link = { exchange, presence, flush: () => connection.flush() };
      await exchange.run(() => {
        this.#checkStanding();
        this.#report();
      });
    } finally {
      this.#link = undefined;
      this.#ended.signal.removeEventListener("abort", end);
      end();
    }
  }

  /** A carrier that was replaced while it was frozen must not write what its successor already has. */
  #checkStanding(): void {
    if (!this.#lease.held) this.#ended.abort();
    this.#ended.signal.throwIfAborted();
    this.#replica.refresh();
    this.#replica.requireCurrentKey();
  }

  #tick(): void {
    if (!this.#lease.renew() || loadSettings(this.#project.place)?.enrolment !== this.#settings.enrolment) {
      this.#ended.abort();
      return;
    }
    this.#link?.exchange.nudge();
    this.#announce();
    // A connected exchange does this itself, once it is nudged.
    if (!this.#link) this.#replica.refresh();
    this.#report();
  }

  /** Not before the stream is read, which may say that this key must no longer be used. */
  #announce(): void {
    if (this.#link?.exchange.behind === 0 && !this.#replica.isRetired) this.#link.presence.announce();
  }

  /** A session's last words would otherwise wait for the next session on this machine. */
  async #part(): Promise<void> {
    const limit = setTimeout(() => this.#ended.abort(), PARTING_MS);
    try {
      this.#replica.refresh();
      this.#link?.exchange.nudge();
      while (this.#replica.backlog > 0 && !this.#isUnreachable()) await sleep(10, undefined, this.#ended);
      this.#announce();
      await this.#link?.flush();
    } catch {
      // Whatever is left goes with the next carrier.
    }
    clearTimeout(limit);
    this.#ended.abort();
  }

  #isUnreachable(): boolean {
    return !this.#link && Date.now() - (this.#lastError?.at ?? 0) < 2 * RETRY_MS.longest;
  }

  #attempt(work: () => void): void {
    try {
      work();
    } catch (error) {
      this.#fail(error);
    }
  }

  #fail(error: unknown): void {
    if (this.#ended.signal.aborted) return;
    this.#lastError = { message: messageOf(explainRefusal(this.#server, error)), at: Date.now() };
    try {
      this.#report();
    } catch {
      // With a full disk there is nowhere to say so.
    }
  }

  #report(): void {
    const exchange = this.#link?.exchange;
    const connected = exchange !== undefined && exchange.behind < Infinity;
    const { backlog, unsendable } = this.#replica;
    const behind = connected ? exchange.behind + this.#replica.purges.unswept : 0;
    const progress = { connected, done: exchange?.done ?? 0, behind, backlog };
    const state = { ...progress, unsendable, dropped: this.#dropped, lastError: this.#lastError };
    const text = JSON.stringify(state);
    const at = Date.now();
    if (Math.abs(at - this.#reported.at) < (text === this.#reported.text ? REPORT_MS.always : REPORT_MS.onChange))
      return;
    this.#reported = { text, at };
    writeReport(this.#project.place, { enrolment: this.#settings.enrolment, pid: process.pid, at, ...state });
  }
}
