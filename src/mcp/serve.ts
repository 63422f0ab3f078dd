import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import type { Host } from "../hosts/host.ts";
import { Hub } from "../hub/hub.ts";
import { logError } from "../store/error-log.ts";
import { syncInBackground } from "../sync/background.ts";
import { hostServer } from "./host-server.ts";
import { exitWithHost } from "./lifetime.ts";
import { plainServer } from "./plain-server.ts";

/** A hook can carry whole tool responses, images included, and one over the limit would end the connection. */
const MOST_MESSAGE_BYTES = 256 * 1024 * 1024;
const POLL_MS = 1000;
const RETRY_MS = 30_000;

export function serve(host: Host | undefined): void {
  const hub = new Hub({ longLived: true, hosts: host && [host], services: [syncInBackground] });
  const transport = new StdioServerTransport(process.stdin, process.stdout, { maxBufferSize: MOST_MESSAGE_BYTES });
  const onerror = (error: Error): void => logError(undefined, "talk to an MCP client", error);
  serveStdio(() => (host ? hostServer(hub, host) : plainServer(hub)), { transport, onerror });
  const timer = host?.spawnsHooks ? watchForSessions(hub) : undefined;
  exitWithHost(() => {
    clearInterval(timer);
    return hub.close();
  });
}

/** Where hooks are processes of their own, only this one lives long enough to do their sessions' background work. */
function watchForSessions(hub: Hub): NodeJS.Timeout {
  let retryAt = 0;
  return setInterval(() => {
    try {
      if (Date.now() >= retryAt) hub.serveHost(process.cwd(), process.ppid);
    } catch (error) {
      logError(undefined, "start background work", error);
      retryAt = Date.now() + RETRY_MS;
    }
  }, POLL_MS).unref();
}
