import { MOD_FAILED } from "./messages.ts";

/** The program and its arguments. The installer defines it ahead of this code. */
declare const HOOK_COMMAND: string[];

/** The little of the client's interface that the mod uses. */
export interface Engine {
  clock: { after(ms: number, run: () => void): unknown };
  command: { run(command: { command: string; args: string }): Promise<unknown> };
  fs: { stat(path: string): Promise<{ size: number; mtimeMs: number }> };
  mcp: { connect(server: string): Promise<{ isConnected: boolean; reason?: string }> };
  process: { run(argv: string[], options: { stdin: string }): Promise<{ stdout: string }> };
  session: {
    id(): Promise<string>;
    root(): Promise<string>;
    messages(
      range: { last: number } | { after: string } | { as: "api" },
    ): Promise<{ uuid?: string }[] | { deny: unknown }>;
  };
  settings: { read(): Promise<Record<string, unknown>> };
  ui: { log(text: string): void; invalidate(event: string): void };
}

type Hook<Event> = ($: Engine, event: Event, next: (event: Event) => unknown) => unknown;

export interface On {
  (event: "plugin.register", hook: Hook<{ name: string; provides?: { hooks: { type: string }[] } }>): void;
  (event: "session.start", hook: Hook<{ isInteractive: boolean }>): void;
  (event: "command.run", hook: Hook<{ command: string }>): void;
  (event: "prompt.submit", hook: Hook<unknown>): void;
  (event: "turn.complete", hook: Hook<{ isAborted: boolean; agentId?: string }>): void;
  (event: "ui.render", matcher: { component: "SessionMode" }, hook: Hook<{ props: { modes: string[] } }>): void;
}

export const POLL_MS = 1000;

let lastError = "";

/** It does not ask the running server, because a mod's tool call sets off all of the user's own tool hooks. */
export async function runHook($: Engine, payload: object): Promise<string> {
  const caller = { session_id: await $.session.id(), cwd: await $.session.root() };
  return (await $.process.run(HOOK_COMMAND, { stdin: JSON.stringify({ ...caller, ...payload }) })).stdout;
}

/** A fault here must not reach the screen. It goes to Khala's error log; `khala doctor` finds a launcher that does not start. */
export async function report($: Engine, error: unknown): Promise<void> {
  if (String(error) === lastError) return;
  lastError = String(error);
  await runHook($, { hook_event_name: MOD_FAILED, error: lastError }).catch(() => undefined);
}
