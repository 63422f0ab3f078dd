import {
  type ConsumerNotification,
  type JetStreamClient,
  type JetStreamManager,
  jetstreamManager,
  type StreamState,
} from "@nats-io/jetstream";
import type { NatsConnection } from "@nats-io/transport-node";
import { createStream, makeRoom, releaseRoom } from "./capacity.ts";
import { TIMEOUT_MS } from "./connect.ts";
import { isOutOfRoom, REFUSALS, unlessRefused } from "./refusals.ts";

export interface Stored {
  readonly slot: string;
  readonly seq: number;
  readonly data: Uint8Array;
}

export interface Delivered extends Stored {
  /** When the server stored it, by this machine's clock. */
  readonly storedAt: number;
}

/** A sealed message, and the position of the one that it may take the place of: 0 for none. */
export interface Upload {
  readonly slot: string;
  readonly data: Uint8Array;
  readonly over: number | "anything";
}

export interface Follower {
  message(message: Delivered): void;
  /** The server says, every other second, that it has nothing more to deliver. */
  idle(): void;
  broken(error: Error): void;
}

/** What the client notes whenever a request for messages runs out and is renewed. */
const ROUTINE: ConsumerNotification["type"][] = ["next", "discard", "debug"];
const ASK_AGAIN_MS = 1000;

/** A project's stream over one connection: a set of slots that hold one opaque message each, in the order stored. */
export class ServerStream {
  readonly #connection: NatsConnection;
  readonly #manager: JetStreamManager;
  readonly #client: JetStreamClient;
  readonly #stream: string;
  readonly #slots: string;
  readonly #presence: string;
  #hasLimit = false;

  private constructor(connection: NatsConnection, manager: JetStreamManager, name: string) {
    this.#connection = connection;
    this.#manager = manager;
    this.#client = manager.jetstream();
    this.#stream = name;
    this.#slots = `${name.replace("-", ".")}.slot.`;
    this.#presence = `${name.replace("-", ".")}.presence`;
  }

  /** Creates the stream if the server does not have it, or no longer does. */
  static async open(connection: NatsConnection, name: string, replicas: number): Promise<ServerStream> {
    const manager = await jetstreamManager(connection, { checkAPI: false, timeout: TIMEOUT_MS });
    const serverStream = new ServerStream(connection, manager, name);
    if (!(await unlessRefused(serverStream.state(), REFUSALS.noStream))) {
      const subjects = [`${serverStream.#slots}*`];
      const config = { name, subjects, max_msgs_per_subject: 1, num_replicas: replicas };
      // Another machine may be creating it at this moment, with another limit.
      await unlessRefused(createStream(manager.streams, config), REFUSALS.streamExists);
    }
    return serverStream;
  }

  async state(): Promise<StreamState> {
    const { config, state } = await retryUntilAnswered(() => this.#manager.streams.info(this.#stream));
    this.#hasLimit = config.max_bytes > 0;
    return state;
  }

  async read(seq: number): Promise<Uint8Array | undefined> {
    return (await retryUntilAnswered(() => this.#manager.streams.getMessage(this.#stream, { seq })))?.data;
  }

  async readSlot(slot: string): Promise<Stored | undefined> {
    const message = await this.#manager.streams.getMessage(this.#stream, { last_by_subj: this.#slots + slot });
    return message ? { slot, seq: message.seq, data: message.data } : undefined;
  }

  /** Delivers every message after `seq`, in order, until the connection ends. */
  async follow(seq: number, follower: Follower): Promise<void> {
    const consumer = await retryUntilAnswered(() =>
      this.#client.consumers.get(this.#stream, { opt_start_seq: seq + 1, inactive_threshold: 15_000 }),
    );
    // The consumer was made just now, which tells the server's time.
    const serverAheadMs = Date.parse((await consumer.info(true)).created) - Date.now();
    const messages = await consumer.consume({
      max_messages: 1000,
      expires: 5000,
      idle_heartbeat: 2000,
      abort_on_missing_resource: true,
      callback: ({ subject, seq, data, time }) =>
        follower.message({
          slot: subject.slice(this.#slots.length),
          seq,
          data,
          storedAt: time.getTime() - serverAheadMs,
        }),
    });
    void messages.closed().then((error) => follower.broken(error ?? new Error("the server closed the connection")));
    void (async () => {
      // The client would mend these itself, but slowly, and without noticing that the stream is a new one.
      for await (const { type } of messages.status()) {
        if (type === "heartbeat") follower.idle();
        else if (!ROUTINE.includes(type)) follower.broken(new Error(type.replaceAll("_", " ")));
      }
    })();
  }

  /** False if the server had no room for some of them. Those that replace anything go first, and need no room. */
  async upload(batch: readonly Upload[]): Promise<boolean> {
    const entries = batch.filter(({ over }) => over !== "anything");
    const data = entries.map((each) => each.data);
    const fitting =
      this.#hasLimit && data.length > 0 ? await makeRoom(this.#manager.streams, this.#stream, data) : data.length;
    const results = await Promise.allSettled(
      [...batch.filter(({ over }) => over === "anything"), ...entries.slice(0, fitting)].map(({ slot, data, over }) =>
        over === "anything" ? this.replace(slot, data) : this.#offer(slot, data, over),
      ),
    );
    const errors = results.flatMap((result) => (result.status === "rejected" ? result.reason : []));
    for (const error of errors) if (!isOutOfRoom(error)) throw error;
    return errors.length === 0 && fitting === entries.length;
  }

  /**
   * Stores a message unless the slot has been written since `seq` (0 for never). Unlike the server's own
   * de-duplication this has no time limit, and it is what keeps a purged entry out.
   */
  async #offer(slot: string, data: Uint8Array, seq: number): Promise<void> {
    const stored = this.#client.publish(this.#slots + slot, data, { expect: { lastSubjectSequence: seq } });
    // If the other write fails after all, the slot is never read back, and the exchange sends it again.
    await unlessRefused(stored, REFUSALS.slotTaken, REFUSALS.slotBeingWritten);
  }

  /** Stores a message whatever the slot holds, and has the server overwrite the old one's bytes. */
  async replace(slot: string, data: Uint8Array): Promise<number> {
    const old = await this.readSlot(slot);
    // This is refused if another machine was quicker, or if the operator forbids it. The old message goes either way.
    if (old) await Promise.allSettled([this.#manager.streams.deleteMessage(this.#stream, old.seq, true)]);
    return (await this.#client.publish(this.#slots + slot, data)).seq;
  }

  async dropBefore(seq: number): Promise<void> {
    // The server takes "before the first" to mean everything.
    if (seq > 1) await this.#manager.streams.purge(this.#stream, { seq });
  }

  releaseRoom(): Promise<void> {
    return releaseRoom(this.#manager.streams, this.#stream);
  }

  /** Reaches the machines that are connected now, and is not stored. */
  announce(data: Uint8Array): void {
    this.#connection.publish(this.#presence, data);
  }

  onAnnouncement(hear: (data: Uint8Array) => void): void {
    this.#connection.subscribe(this.#presence, { callback: (error, message) => void (error || hear(message.data)) });
  }
}

/** A cluster that is electing a leader loses requests without a word. The first answer to any of the tries counts. */
function retryUntilAnswered<T>(ask: () => Promise<T>): Promise<T> {
  let timer: NodeJS.Timeout;
  return new Promise<T>((resolve, reject) => {
    const once = (): void => void ask().then(resolve, reject);
    timer = setInterval(once, ASK_AGAIN_MS).unref();
    once();
  }).finally(() => clearInterval(timer));
}
