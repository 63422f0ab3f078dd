import { hosts } from "../hosts/registry.ts";
import { serve } from "../mcp/serve.ts";

export function runServer(hostName: string | undefined): void {
  const host = hosts.find(({ name }) => name === hostName);
  if (host || hostName === undefined) {
    serve(host);
    return;
  }
  const names = hosts.map(({ name }) => name).join(", ");
  console.error(`khala: There is no host ${JSON.stringify(hostName)}. Give one of ${names}, or leave --host out.`);
  process.exitCode = 1;
}
