// Runs inside Claude Code, with no Node APIs. That interface moves between releases, so the mod only draws: without
// it the hooks show the same notices at the next step.
//
// It does not ask the running server, because a mod's tool call sets off all of the user's own tool hooks. It looks at
// the store's files, and starts `khala hook` only when they have changed.
import { GLANCE, type Glance } from "./names.ts";

/** The program and its arguments. The installer defines it ahead of this code. */
declare const HOOK_COMMAND: string[];

/** The little of the client's interface that the mod uses. */
interface Engine {
  clock: { after(ms: number, run: () => void): unknown };
  fs: { stat(path: string): Promise<{ size: number; mtimeMs: number }> };
  process: { run(argv: string[], options: { stdin: string }): Promise<{ stdout: string }> };
  session: { id(): Promise<string>; root(): Promise<string> };
  ui: { log(text: string): void; invalidate(event: string): void };
}
type Hook<Event> = ($: Engine, event: Event, next: (event: Event) => unknown) => unknown;
interface On {
  (event: "session.start", hook: Hook<{ isInteractive: boolean }>): void;
  (event: "ui.render", matcher: { component: "SessionMode" }, hook: Hook<{ props: { modes: string[] } }>): void;
}

const LOOK_MS = 1000;
/** A sibling that is killed changes no file, so a session that has joined asks anyway after this many looks. */
const MOST_QUIET_LOOKS = 30;

let shown: Glance = {};
let lastSeen = "";
let quietLooks = 0;

async function look($: Engine): Promise<void> {
  const payload = { hook_event_name: GLANCE, session_id: await $.session.id(), cwd: await $.session.root() };
  const seen = [payload.session_id, payload.cwd];
  for (const file of shown.watch ?? []) {
    const stats = await $.fs.stat(file).catch(() => undefined);
    if (stats) seen.push(`${stats.size} ${stats.mtimeMs}`);
  }
  if (seen.join() === lastSeen && !(shown.status && ++quietLooks >= MOST_QUIET_LOOKS)) return;
  lastSeen = seen.join();
  quietLooks = 0;

  const { stdout } = await $.process.run(HOOK_COMMAND, { stdin: JSON.stringify(payload) });
  const before = shown;
  shown = JSON.parse(stdout || "{}");
  if (shown.notice) $.ui.log(shown.notice);
  if (shown.status !== before.status) $.ui.invalidate("ui.render");
  // In the middle of /clear the new id has not yet taken over the name.
  if (before.status && !shown.status) lastSeen = "";
}

function keepLooking($: Engine): void {
  $.clock.after(LOOK_MS, async () => {
    // A fault here must not reach the screen. `khala doctor` finds a launcher that does not start.
    await look($).catch(() => undefined);
    keepLooking($);
  });
}

export function register(on: On): void {
  on("session.start", ($, event, next) => {
    if (event.isInteractive) keepLooking($);
    return next(event);
  });
  on("ui.render", { component: "SessionMode" }, (_, event, next) => {
    if (!shown.status) return next(event);
    return next({ ...event, props: { ...event.props, modes: [...event.props.modes, `Khala: ${shown.status}`] } });
  });
}
