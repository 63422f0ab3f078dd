import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import { quietly } from "../errors.ts";
import type { Host } from "../hosts/host.ts";
import { Hub } from "../hub/hub.ts";
import { syncInBackground } from "../sync/background.ts";
import { exitWithHost } from "./lifetime.ts";
import { connectionTo } from "./server.ts";

/** A hook can carry whole tool responses, images included, and one over the limit would end the connection. */
const MOST_MESSAGE_BYTES = 256 * 1024 * 1024;
const STAND_BY_MS = 1000;

export function serve(host: Host | undefined): void {
  const hub = new Hub({ longLived: true, services: [syncInBackground] });
  const transport = new StdioServerTransport(process.stdin, process.stdout, { maxBufferSize: MOST_MESSAGE_BYTES });
  serveStdio(connectionTo(hub, host), { transport });
  const standBy = (): void => quietly(() => hub.serveHost(process.cwd(), process.ppid));
  const timer = host?.spawnsHooks ? setInterval(standBy, STAND_BY_MS).unref() : undefined;
  exitWithHost(() => {
    clearInterval(timer);
    return hub.close();
  });
}
