// Each hook is a call to Khala's server, and without one it fails on screen. So the mod restarts a server that has died,
// and has the client load the plugin without those hooks for as long as there is none.

import { SERVER } from "../names.ts";
import { type Engine, POLL_MS, report, runHook } from "./engine.ts";
import { type Outage, PREFLIGHT } from "./messages.ts";

/** Defined by the installer, as `HOOK_COMMAND` is. */
declare const SERVER_COMMAND: string[];
declare const MANAGED_SERVERS_FILE: string;

/** Prints "none" if neither the client's command line nor its files hint at an outage. The client waits for this. */
const LOOK_FOR_HINTS = `{ cat /proc/$PPID/cmdline || ps -ww -o args= -p $PPID; cat "\${CLAUDE_CONFIG_DIR:-$HOME}/.claude.json"; } 2>/dev/null |
  grep -aqF -e --strict-mcp-config -e "$0" || [ -e "$1" ] || echo none`;

const REMEDIES: Record<Outage, string> = {
  strict: "--strict-mcp-config keeps its server from starting. Start Claude Code without that option.",
  policy: "a setting keeps its server from starting. `khala doctor` in a terminal names it.",
  disabled: `its server is disabled. Type \`/mcp enable ${SERVER}\`.`,
  failed: `its server does not start. Run \`khala doctor\` in a terminal, then type \`/mcp reconnect ${SERVER}\`.`,
};
const MOST_RESTARTS = 2;
/** A server that has run for this many polls is not one that keeps crashing. */
const HEALTHY_POLLS = 60;

let outage: Outage | undefined;
let isPluginLoaded = false;
let restarts = 0;
let healthyPolls = 0;

/** For the user, while there is no server. */
export function outageText(): string | undefined {
  return outage && `Khala is off in this session: ${REMEDIES[outage]}`;
}

/** Call it as the client loads the plugin. The first time, no server has been tried yet. */
export async function hasServer($: Engine): Promise<boolean> {
  if (!isPluginLoaded) {
    isPluginLoaded = true;
    await foresee($).catch((error) => report($, error));
  }
  return outage === undefined;
}

async function foresee($: Engine): Promise<void> {
  const { allowedMcpServers, deniedMcpServers } = await $.settings.read();
  if (!allowedMcpServers && !deniedMcpServers) {
    // A shell starts far sooner than Node. Windows has none.
    const command = ["/bin/sh", "-c", LOOK_FOR_HINTS, SERVER, MANAGED_SERVERS_FILE];
    const hints = await $.process.run(command, { stdin: "" }).catch(() => undefined);
    if (hints?.stdout.trim() === "none") return;
  }
  const settings = { allowedMcpServers, deniedMcpServers };
  const answer = await runHook($, { hook_event_name: PREFLIGHT, settings, command: SERVER_COMMAND });
  outage = JSON.parse(answer || "{}").outage;
}

/** A loop of its own, since a command waits for the running turn to end. */
export function watchServer($: Engine): void {
  $.clock.after(POLL_MS, async () => {
    if (isPluginLoaded) await checkServer($).catch((error) => report($, error));
    watchServer($);
  });
}

async function checkServer($: Engine): Promise<void> {
  const { isConnected, reason } = await $.mcp.connect(SERVER);
  healthyPolls = isConnected ? healthyPolls + 1 : 0;
  if (healthyPolls === HEALTHY_POLLS) restarts = 0;
  if (reason === "failed" && !outage && restarts++ < MOST_RESTARTS) {
    await $.command.run({ command: "mcp", args: `reconnect ${SERVER}` });
    return;
  }
  const found = reason === "failed" || reason === "disabled" || reason === "policy" ? reason : undefined;
  // Any other refusal may only mean that this release does not tell one plugin about another's server.
  if (!isConnected && !found) return;
  const hasChanged = (outage === undefined) !== isConnected;
  if (outage !== "strict" || isConnected) outage = found;
  if (hasChanged) await $.command.run({ command: "reload-plugins", args: "--force" });
}
