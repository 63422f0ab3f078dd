import { setImmediate as yieldToEvents } from "node:timers/promises";
import { nonceOf } from "./keyring.ts";
import type { Replica } from "./replica.ts";
import type { Delivered, ServerStream } from "./server-stream.ts";

/** Enough at a time to hide the round trips, and few enough that a hook in this process is not kept waiting. */
const BATCH = 200;
const RETRY_FULL_MS = 5000;

/** Gives a replica and the server's stream the same entries, and keeps them so, for as long as one connection lasts. */
export class Exchange {
  /** Messages read and acknowledged. */
  done = 0;
  readonly #serverStream: ServerStream;
  readonly #replica: Replica;
  readonly #inbox: Delivered[] = [];
  /** Keys that were sent and have not been read back yet. */
  readonly #sent = new Set<string>();
  /** The last position that the server is known to have. */
  #end = Infinity;
  /** When the server last had no room. Downloads and presence go on meanwhile. */
  #fullAt: number | undefined;
  #isIdle = false;
  #failure: Error | undefined;
  #wake = (): void => {};

  constructor(serverStream: ServerStream, replica: Replica) {
    this.#serverStream = serverStream;
    this.#replica = replica;
  }

  /** At most this many messages are still to be read. Infinite until the server has said. */
  get behind(): number {
    return Math.max(this.#inbox.length, this.#end - (this.#replica.ledger.cursor?.seq ?? 0));
  }

  get isFull(): boolean {
    return this.#fullAt !== undefined;
  }

  /** Says that the files may have changed. */
  notify(): void {
    this.#wake();
  }

  /** Ends only by throwing. `beforeWrite` may throw to end it, and runs directly before each write to the files. */
  async run(beforeWrite: () => void): Promise<never> {
    await this.#follow();
    for (;;) {
      if (this.#failure) throw this.#failure;
      const woken = new Promise<void>((resolve) => {
        this.#wake = resolve;
      });
      beforeWrite();
      this.#replica.refresh();
      // Reading comes first, so that nothing is sent that the server has, or has a tombstone for.
      const isBusy =
        this.#download() || (this.behind === 0 && ((await this.#replica.purges.apply()) || (await this.#upload())));
      if (!isBusy && this.#isIdle) await this.#audit();
      if (!isBusy) await woken;
      await yieldToEvents();
    }
  }

  async #follow(): Promise<void> {
    const { ledger } = this.#replica;
    if (ledger.lacksWordings) this.#replica.startOver();
    if (ledger.cursor) {
      const last = await this.#serverStream.read(ledger.cursor.seq);
      if (!last || nonceOf(last) !== ledger.cursor.mark) this.#replica.startOver();
    }
    const { messages, last_seq } = await this.#serverStream.state();
    await this.#serverStream.follow(ledger.cursor?.seq ?? 0, {
      message: (message) => {
        this.#inbox.push(message);
        this.#isIdle = false;
        this.#wake();
      },
      idle: () => {
        this.#end = 0;
        this.#isIdle = true;
        this.#wake();
      },
      broken: (error) => {
        this.#failure ??= error;
        this.#wake();
      },
    });
    this.#end = messages === 0 ? 0 : last_seq;
  }

  #download(): boolean {
    const batch = this.#inbox.splice(0, BATCH);
    if (batch.length === 0) return false;
    for (const key of this.#replica.receive(batch)) if (!this.#sent.delete(key)) this.done++;
    return true;
  }

  async #upload(): Promise<boolean> {
    if (this.#replica.backlog === 0) this.#fullAt = undefined;
    if (this.#fullAt !== undefined && performance.now() - this.#fullAt < RETRY_FULL_MS) return false;
    const batch = this.#replica.outgoing(BATCH, this.#sent);
    if (batch.length === 0) return false;
    for (const { key } of batch) this.#sent.add(key);
    if (await this.#serverStream.upload(batch)) {
      this.#fullAt = undefined;
      this.done += batch.length;
    } else {
      this.#fullAt = performance.now();
      this.#sent.clear();
    }
    return true;
  }

  /** Notices messages that an operator or a failing disk took from the middle of the stream. */
  async #audit(): Promise<void> {
    this.#isIdle = false;
    this.#sent.clear();
    const { ledger } = this.#replica;
    const lost = ledger.slots.size - (await this.#serverStream.state()).messages;
    if (lost <= 0) return;
    this.#replica.startOver();
    throw new Error(`the server has lost ${lost} of its messages`);
  }
}
