import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../errors.ts";
import { purgedKeys } from "../recovery/purge/purged.ts";
import { tryOrLog } from "../store/error-log.ts";
import type { Lock } from "../store/lock.ts";
import type { Project } from "../store/project.ts";
import { watchFiles } from "../store/watch.ts";
import { connectTo } from "./connect.ts";
import { RETIRED_NOTICE } from "./envelope.ts";
import { Exchange } from "./exchange.ts";
import { OutageNotices } from "./outage.ts";
import { pause } from "./pause.ts";
import { PresenceExchange } from "./presence.ts";
import { explainFull, explainRefusal } from "./remedies.ts";
import { Replica } from "./replica.ts";
import { type Report, readReport, writeReport } from "./report.ts";
import type { Server } from "./server.ts";
import { ServerStream } from "./server-stream.ts";
import { loadSettings, type Settings } from "./settings.ts";

const TICK_MS = 1000;
const REPORT_MS = { onChange: 100, always: 2000 };
/** The longest wait is what bounds the time to resume after the server's return. */
const RETRY_MS = { first: 100, longest: 800 };
const FLUSH_MS = 800;

/** The one process that syncs a clone. It connects, and connects again, for as long as it holds the lock. */
export class Leader {
  readonly #project: Project;
  readonly #settings: Settings;
  readonly #lock: Lock;
  readonly #replica: Replica;
  readonly #outages: OutageNotices;
  readonly #ended = new AbortController();
  #server: Server;
  #link: { exchange: Exchange; presence: PresenceExchange; flush(): Promise<void> } | undefined;
  #reported = { text: "", at: 0 };
  #dropped: number;
  #lastError: Report["lastError"];

  constructor(project: Project, settings: Settings, lock: Lock) {
    this.#project = project;
    this.#settings = settings;
    this.#lock = lock;
    this.#replica = new Replica(project, settings);
    this.#outages = new OutageNotices(project, settings.enrolment);
    this.#server = settings.server;
    const earlier = readReport(project.place, settings);
    this.#dropped = earlier?.dropped ?? 0;
    this.#lastError = earlier?.lastError ?? null;
  }

  /** Resolves when the lock is lost, the settings change, or `stop` aborts. */
  async run(stop: AbortSignal): Promise<void> {
    const { insights, stream } = this.#project;
    const { signal } = this.#ended;
    const onStop = (): void => void this.#flushAndEnd();
    stop.addEventListener("abort", onStop);
    if (stop.aborted) onStop();
    const unwatch = watchFiles([insights.path, stream.path, purgedKeys(this.#project).path], () =>
      this.#link?.exchange.notify(),
    );
    const ticker = setInterval(() => this.#attempt(() => this.#tick()), TICK_MS);
    for (let wait = RETRY_MS.first; !signal.aborted; wait = Math.min(2 * wait, RETRY_MS.longest)) {
      const started = Date.now();
      await this.#connect().catch((error) => this.#fail(error));
      if (Date.now() - started > 10 * RETRY_MS.longest) wait = RETRY_MS.first;
      await pause(wait, signal);
    }
    clearInterval(ticker);
    unwatch();
    stop.removeEventListener("abort", onStop);
  }

  async #connect(): Promise<void> {
    this.#requireLeadership();
    const disconnect = new AbortController();
    const end = (): void => disconnect.abort();
    this.#ended.signal.addEventListener("abort", end);
    try {
      const { connection, server } = await connectTo(this.#server, this.#settings.credentials, disconnect.signal);
      this.#server = server;
      const serverStream = await ServerStream.open(
        connection,
        this.#replica.keyring.streamName,
        this.#settings.replicas,
      );
      const exchange = new Exchange(serverStream, this.#replica);
      const presence = new PresenceExchange(this.#project, this.#replica, serverStream);
      serverStream.onAnnouncement((data) => this.#attempt(() => presence.hear(data) || this.#dropped++));
      this.#link = { exchange, presence, flush: () => connection.flush() };
      await exchange.run(() => {
        this.#requireLeadership();
        this.#report();
      });
    } finally {
      this.#link = undefined;
      this.#ended.signal.removeEventListener("abort", end);
      end();
    }
  }

  /** A leader that was replaced while it was frozen must not write what its successor already has. */
  #requireLeadership(): void {
    if (!this.#lock.held) this.#ended.abort();
    this.#ended.signal.throwIfAborted();
    this.#replica.refresh();
    this.#replica.requireCurrentKey();
  }

  #tick(): void {
    if (!this.#lock.renew() || loadSettings(this.#project.place)?.enrolment !== this.#settings.enrolment) {
      this.#ended.abort();
      return;
    }
    this.#link?.exchange.notify();
    this.#announce();
    // A connected exchange does this itself, once it is notified.
    if (!this.#link) this.#replica.refresh();
    this.#report();
    this.#tellOfOutage();
  }

  #tellOfOutage(): void {
    const reason = this.#lastError?.message ?? "";
    if (this.#replica.isRetired) this.#outages.update("retired", RETIRED_NOTICE);
    else if (this.#link?.exchange.isFull) this.#outages.update("full", reason);
    else this.#outages.update(this.#isConnected() ? undefined : "disconnected", reason);
  }

  #isConnected(): boolean {
    return this.#link !== undefined && this.#link.exchange.behind < Infinity;
  }

  /** Waits until the stream is read, since it may hold the notice that the key was changed. */
  #announce(): void {
    if (this.#link?.exchange.behind === 0 && !this.#replica.isRetired) this.#link.presence.announce();
  }

  /** Uploads what is left, since a session's last entries would otherwise wait for the next session on this machine. */
  async #flushAndEnd(): Promise<void> {
    const limit = setTimeout(() => this.#ended.abort(), FLUSH_MS);
    try {
      this.#replica.refresh();
      this.#link?.exchange.notify();
      const { signal } = this.#ended;
      while (this.#replica.backlog > 0 && !this.#cannotUpload()) await sleep(10, undefined, { signal });
      this.#announce();
      await this.#link?.flush();
    } catch (error) {
      // Running out of time is no fault: the next leader sends what is left.
      this.#fail(error);
    }
    clearTimeout(limit);
    this.#ended.abort();
  }

  #cannotUpload(): boolean {
    if (this.#link) return this.#link.exchange.isFull;
    return Date.now() - (this.#lastError?.at ?? 0) < 2 * RETRY_MS.longest;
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
    tryOrLog(this.#project.place, "store sync's status", () => this.#report());
  }

  #report(): void {
    const exchange = this.#link?.exchange;
    const connected = this.#isConnected();
    const isFull = exchange?.isFull ?? false;
    if (isFull)
      this.#lastError = { message: explainFull(this.#server, this.#replica.keyring.streamName), at: Date.now() };
    const { backlog, unsendable } = this.#replica;
    const behind = connected && exchange ? exchange.behind + this.#replica.purges.pending : 0;
    const progress = { connected, done: exchange?.done ?? 0, behind, backlog, isFull };
    const state = { ...progress, unsendable, dropped: this.#dropped, lastError: this.#lastError };
    const text = JSON.stringify(state);
    const at = Date.now();
    if (Math.abs(at - this.#reported.at) < (text === this.#reported.text ? REPORT_MS.always : REPORT_MS.onChange))
      return;
    this.#reported = { text, at };
    writeReport(this.#project.place, { enrolment: this.#settings.enrolment, pid: process.pid, at, ...state });
  }
}
