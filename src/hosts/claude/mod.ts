// Runs inside Claude Code, with no Node APIs. That interface moves between releases, so no delivery depends on the
// mod: without it the hooks show the same notices at the next step, and learn of a rewind from the transcript.

import { followRewinds, reportInterruption, reportLoaded } from "./mod/conversation.ts";
import { footer, refresh } from "./mod/display.ts";
import { type Engine, type On, POLL_MS, report } from "./mod/engine.ts";
import { hasServer, outageText, watchServer } from "./mod/server.ts";
import { COMMAND, PLUGIN } from "./names.ts";

const IS_COMMAND = new RegExp(`^${COMMAND}$`);

function keepPolling($: Engine): void {
  $.clock.after(POLL_MS, async () => {
    if (footer()) await followRewinds($);
    await refresh($).catch((error) => report($, error));
    keepPolling($);
  });
}

export function register(on: On): void {
  on("plugin.register", async ($, event, next) => {
    const { name, provides } = event;
    if (name !== PLUGIN || (await hasServer($)) || !provides) return next(event);
    const hooks = provides.hooks.filter(({ type }) => type !== "mcp_tool");
    return next({ ...event, provides: { ...provides, hooks } });
  });
  on("session.start", async ($, event, next) => {
    await reportLoaded($).catch((error) => report($, error));
    if (event.isInteractive) {
      keepPolling($);
      watchServer($);
    } else if (outageText()) await refresh($).catch((error) => report($, error));
    return next(event);
  });
  on("command.run", (_, event, next) => {
    const text = outageText();
    return text && IS_COMMAND.test(event.command) ? { text } : next(event);
  });
  on("prompt.submit", async ($, event, next) => {
    if (footer()) await followRewinds($);
    return next(event);
  });
  on("turn.complete", ($, event, next) => {
    if (event.isAborted && !event.agentId && footer()) reportInterruption($);
    return next(event);
  });
  on("ui.render", { component: "SessionMode" }, (_, event, next) => {
    const text = footer();
    return next(text ? { ...event, props: { ...event.props, modes: [...event.props.modes, text] } } : event);
  });
}
