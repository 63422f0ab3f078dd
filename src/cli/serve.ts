import { hosts, noSuchHost } from "../hosts/registry.ts";
import { serve } from "../mcp/serve.ts";

export function runServer(hostName: string | undefined): void {
  const host = hosts.find(({ name }) => name === hostName);
  if (host || hostName === undefined) {
    serve(host);
    return;
  }
  console.error(`khala: ${noSuchHost(hostName)}`);
  process.exitCode = 1;
}
