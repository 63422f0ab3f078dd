import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import { quietly } from "../errors.ts";
import type { Host } from "../hosts/host.ts";
import { Hub } from "../hub/hub.ts";
import { syncInBackground } from "../sync/background.ts";
import { exitWithHost } from "./lifetime.ts";
import { optimizeIfLarge, saveMemory } from "./memory.ts";
import { connectionTo } from "./server.ts";
import { withShortcut } from "./shortcut.ts";

/** A hook can carry whole tool responses, images included, and one over the limit would end the connection. */
const MOST_MESSAGE_BYTES = 256 * 1024 * 1024;
const STAND_BY_MS = 1000;

export function serve(host: Host | undefined): void {
  saveMemory();
  const hub = new Hub({ longLived: true, services: [optimizeIfLarge, syncInBackground] });
  const { callTool, createServer } = connectionTo(hub, host);
  const wire = new StdioServerTransport(process.stdin, process.stdout, { maxBufferSize: MOST_MESSAGE_BYTES });
  serveStdio(createServer, { transport: withShortcut(wire, callTool) });
  const standBy = (): void => quietly(() => hub.standBy(process.cwd(), process.ppid));
  const timer = host?.spawnsHooks ? setInterval(standBy, STAND_BY_MS).unref() : undefined;
  exitWithHost(() => {
    clearInterval(timer);
    return hub.close();
  });
}
