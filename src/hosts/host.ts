import type { Caller, Handle } from "../hub/events.ts";
import type { InstructionFiles } from "../insights/promote/instruction-files.ts";
import type { HostSetup } from "../install/setup.ts";

/** All that Khala knows about one agent program. */
export interface Host {
  /** As typed in `khala install NAME`, `khala hook NAME` and `khala mcp --host NAME`. */
  readonly name: string;
  readonly instructions: InstructionFiles;
  /** The variable in which the host gives each shell command its session id. */
  readonly sessionVariable?: string;
  /** What the host should be told of the `share` tool, as its `_meta`. */
  readonly shareMeta?: Record<string, unknown>;
  /** Its hooks run `khala hook`, and so do not reach the server. */
  readonly spawnsHooks?: boolean;
  /**
   * Decodes one hook payload, handles it, and returns the answer in the host's wire format, if there is one.
   * A list is printed as one line for each item. `meta` is the request's `_meta` where the hook came as an MCP call,
   * and `{ hook }` where it came as `khala hook NAME HOOK`.
   */
  answer?(payload: unknown, handle: Handle, meta?: Record<string, unknown>): object | undefined;
  /** The caller of a model's tool call, for a host that names it in the request's `_meta` and not by a stamp. */
  caller?(meta: Record<string, unknown>): Caller | undefined;
  /** Loaded on demand, since hooks never need it. */
  setup(): Promise<HostSetup>;
}
