import { type Engine, runHook } from "./engine.ts";
import { GLANCE, type Glance } from "./messages.ts";
import { outageText } from "./server.ts";

/** A sibling that is killed changes no file, so a session that has joined asks anyway after this many polls. */
const MOST_QUIET_POLLS = 30;

let shown: Glance = {};
let lastSeen = "";
let quietPolls = 0;
let toldOutage: string | undefined;

/** Undefined for a session that has not joined. */
export function footer(): string | undefined {
  return shown.status && `Khala: ${toldOutage ? "off" : shown.status}`;
}

/** Looks at the store's files, and starts `khala hook` only when they have changed. */
export async function refresh($: Engine): Promise<void> {
  const seen = [await $.session.id(), await $.session.root(), outageText()];
  for (const file of shown.watch ?? []) {
    // Until a session joins, there is no such file.
    const stats = await $.fs.stat(file).catch(() => undefined);
    if (stats) seen.push(`${stats.size} ${stats.mtimeMs}`);
  }
  if (seen.join() === lastSeen && !(shown.status && ++quietPolls >= MOST_QUIET_POLLS)) return;
  lastSeen = seen.join();
  quietPolls = 0;

  const stdout = await runHook($, { hook_event_name: GLANCE });
  const before = { status: shown.status, footer: footer() };
  shown = JSON.parse(stdout || "{}");
  const outage = shown.status && outageText();
  if (outage && outage !== toldOutage) $.ui.log(outage);
  toldOutage = outage;
  if (shown.notice) $.ui.log(shown.notice);
  if (footer() !== before.footer) $.ui.invalidate("ui.render");
  // In the middle of /clear or /branch the new id has not yet taken over the name.
  if (before.status && !shown.status) lastSeen = "";
}
