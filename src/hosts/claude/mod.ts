// Runs inside Claude Code, with no Node APIs. That interface moves between releases, so nothing depends on the
// mod: without it the hooks show the same notices at the next step, and learn of a rewind from the transcript.
//
// It does not ask the running server, because a mod's tool call sets off all of the user's own tool hooks. It looks at
// the store's files, and starts `khala hook` only when they have changed.

import { receiptsIn } from "../../format/receipt.ts";
import { GLANCE, type Glance, MOD_FAILED, REWOUND } from "./names.ts";

/** The program and its arguments. The installer defines it ahead of this code. */
declare const HOOK_COMMAND: string[];

/** The little of the client's interface that the mod uses. */
interface Engine {
  clock: { after(ms: number, run: () => void): unknown };
  fs: { stat(path: string): Promise<{ size: number; mtimeMs: number }> };
  process: { run(argv: string[], options: { stdin: string }): Promise<{ stdout: string }> };
  session: {
    id(): Promise<string>;
    root(): Promise<string>;
    messages(
      range: { last: number } | { after: string } | { as: "api" },
    ): Promise<{ uuid?: string }[] | { deny: unknown }>;
  };
  ui: { log(text: string): void; invalidate(event: string): void };
}
type Hook<Event> = ($: Engine, event: Event, next: (event: Event) => unknown) => unknown;
interface On {
  (event: "session.start", hook: Hook<{ isInteractive: boolean }>): void;
  (event: "prompt.submit", hook: Hook<unknown>): void;
  (event: "ui.render", matcher: { component: "SessionMode" }, hook: Hook<{ props: { modes: string[] } }>): void;
}

const POLL_MS = 1000;
/** A sibling that is killed changes no file, so a session that has joined asks anyway after this many polls. */
const MOST_QUIET_POLLS = 30;

let shown: Glance = {};
let lastSeen = "";
let quietPolls = 0;
let lastError = "";
let lastMessage: string | undefined;
let following: Promise<unknown> = Promise.resolve();

async function runHook($: Engine, payload: object): Promise<string> {
  const caller = { session_id: await $.session.id(), cwd: await $.session.root() };
  return (await $.process.run(HOOK_COMMAND, { stdin: JSON.stringify({ ...caller, ...payload }) })).stdout;
}

/** No hook fires for a rewind, and the transcript shows it only after the next prompt. Here a known message is gone. */
async function noticeRewind($: Engine): Promise<void> {
  const later = await $.session.messages(lastMessage ? { after: lastMessage } : { last: 1 });
  if (Array.isArray(later)) {
    lastMessage = later.at(-1)?.uuid ?? lastMessage;
    return;
  }
  lastMessage = undefined;
  const receipts = receiptsIn(JSON.stringify(await $.session.messages({ as: "api" })));
  await runHook($, { hook_event_name: REWOUND, receipts });
}

/** One at a time, so that a prompt's news is never weighed against an older view of the conversation. */
function followConversation($: Engine): Promise<unknown> {
  if (shown.status) following = following.then(() => noticeRewind($)).catch((error) => report($, error));
  return following;
}

/** A fault here must not reach the screen. It goes to Khala's error log; `khala doctor` finds a launcher that does not start. */
async function report($: Engine, error: unknown): Promise<void> {
  if (String(error) === lastError) return;
  lastError = String(error);
  await runHook($, { hook_event_name: MOD_FAILED, error: lastError }).catch(() => undefined);
}

async function poll($: Engine): Promise<void> {
  await followConversation($);
  const seen = [await $.session.id(), await $.session.root()];
  for (const file of shown.watch ?? []) {
    const stats = await $.fs.stat(file).catch(() => undefined);
    if (stats) seen.push(`${stats.size} ${stats.mtimeMs}`);
  }
  if (seen.join() === lastSeen && !(shown.status && ++quietPolls >= MOST_QUIET_POLLS)) return;
  lastSeen = seen.join();
  quietPolls = 0;

  const stdout = await runHook($, { hook_event_name: GLANCE });
  const before = shown;
  shown = JSON.parse(stdout || "{}");
  if (shown.notice) $.ui.log(shown.notice);
  if (shown.status !== before.status) $.ui.invalidate("ui.render");
  // In the middle of /clear the new id has not yet taken over the name.
  if (before.status && !shown.status) lastSeen = "";
}

function keepPolling($: Engine): void {
  $.clock.after(POLL_MS, async () => {
    await poll($).catch((error) => report($, error));
    keepPolling($);
  });
}

export function register(on: On): void {
  on("session.start", ($, event, next) => {
    if (event.isInteractive) keepPolling($);
    return next(event);
  });
  on("prompt.submit", async ($, event, next) => {
    await followConversation($);
    return next(event);
  });
  on("ui.render", { component: "SessionMode" }, (_, event, next) => {
    if (!shown.status) return next(event);
    return next({ ...event, props: { ...event.props, modes: [...event.props.modes, `Khala: ${shown.status}`] } });
  });
}
