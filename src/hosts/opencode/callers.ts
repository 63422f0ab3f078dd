import type { Caller } from "../../hub/events.ts";
import { conversationWith } from "../conversation.ts";
import { HOST } from "./names.ts";
import { tryRequest } from "./request.ts";

type FindSession = (id: string) => Promise<{ parentID?: string; directory?: string } | undefined>;

/** One plugin serves many sessions, and a subagent is a session whose record names a parent. */
export class Callers {
  readonly #known = new Map<string, Caller>();
  readonly #directory: string;
  readonly #find: FindSession;

  constructor(directory: string, find: FindSession) {
    this.#directory = directory;
    this.#find = find;
  }

  /** Those that have done something here. */
  known(id: string): Caller | undefined {
    return this.#known.get(id);
  }

  /** Without subagents. */
  sessions(): Caller[] {
    return [...this.#known.values()].filter(({ agent }) => !agent);
  }

  forget(id: string): void {
    this.#known.delete(id);
  }

  async of(id: string): Promise<Caller> {
    const known = this.#known.get(id);
    if (known) return known;
    const found = await tryRequest("look up a session", () => this.#find(id));
    const own = { host: HOST, id, cwd: found?.directory ?? this.#directory, conversation: conversationWith() };
    const caller = found?.parentID ? { ...own, id: (await this.of(found.parentID)).id, agent: id } : own;
    if (found) this.#known.set(id, caller);
    return caller;
  }
}
