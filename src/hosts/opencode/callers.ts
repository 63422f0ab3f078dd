import type { Caller } from "../../hub/events.ts";
import { type PluginInput, tryRequest } from "./api.ts";
import { HOST } from "./names.ts";

/** One plugin serves many sessions, and a subagent is a session whose record names a parent. */
export class Callers {
  readonly #known = new Map<string, Caller>();
  readonly #host: PluginInput;

  constructor(host: PluginInput) {
    this.#host = host;
  }

  /** Those that have done something here. */
  known(id: string): Caller | undefined {
    return this.#known.get(id);
  }

  all(): Caller[] {
    return [...this.#known.values()];
  }

  forget(id: string): void {
    this.#known.delete(id);
  }

  async of(id: string): Promise<Caller> {
    const known = this.#known.get(id);
    if (known) return known;
    const data = (await tryRequest(() => this.#host.client.session.get({ path: { id } })))?.data;
    const own = { host: HOST, id, cwd: data?.directory ?? this.#host.directory };
    const caller = data?.parentID ? { ...own, id: (await this.of(data.parentID)).id, agent: id } : own;
    if (data) this.#known.set(id, caller);
    return caller;
  }
}
