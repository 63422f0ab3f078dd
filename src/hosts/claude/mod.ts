// Runs inside Claude Code, with no Node APIs. That interface moves between releases, so the mod only draws: the
// server decides what, and without the mod the hooks show the same notices at the next step.
import { GLANCE, SERVER } from "./names.ts";

/** The little of the client's interface that the mod uses. */
interface Engine {
  clock: { after(ms: number, run: () => void): unknown };
  mcp: { call(server: string, tool: string, args: object, options: object): Promise<{ content: { text: string }[] }> };
  session: { id(): Promise<string>; cwd(): Promise<string> };
  ui: { log(text: string): void; invalidate(event: string): void };
}
type Hook<Event> = ($: Engine, event: Event, next: (event: Event) => unknown) => unknown;
interface On {
  (event: "session.start", hook: Hook<{ isInteractive: boolean }>): void;
  (event: "ui.render", matcher: { component: "SessionMode" }, hook: Hook<{ props: { modes: string[] } }>): void;
}

const JOINED_MS = 1000;
const NOT_JOINED_MS = 3000;
const NO_SERVER_MS = 15_000;

let status: string | undefined;

async function glance($: Engine): Promise<void> {
  let pause = NO_SERVER_MS;
  let reply: { status?: string; notice?: string } = {};
  try {
    const payload = { hook_event_name: GLANCE, session_id: await $.session.id(), cwd: await $.session.cwd() };
    const { content } = await $.mcp.call(SERVER, "hook", payload, { asApp: true });
    reply = JSON.parse(content[0]?.text || "{}");
    pause = reply.status ? JOINED_MS : NOT_JOINED_MS;
  } catch {
    // The hooks report a server that is down. A status that may be stale is only taken off the screen.
  }
  if (reply.notice) $.ui.log(reply.notice);
  if (reply.status !== status) {
    status = reply.status;
    $.ui.invalidate("ui.render");
  }
  $.clock.after(pause, () => glance($));
}

export function register(on: On): void {
  on("session.start", ($, event, next) => {
    if (event.isInteractive) $.clock.after(NOT_JOINED_MS, () => glance($));
    return next(event);
  });
  on("ui.render", { component: "SessionMode" }, (_, event, next) => {
    if (!status) return next(event);
    return next({ ...event, props: { ...event.props, modes: [...event.props.modes, `Khala: ${status}`] } });
  });
}
