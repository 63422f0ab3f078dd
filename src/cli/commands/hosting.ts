import { command } from "../command.ts";

export const hostingCommands = [
  command("mcp", "serve the MCP tools on standard input and output", ["mcp"])
    .option("--host <name>", "the host whose hooks call this server; leave it out for any other MCP client")
    .action(async ({ host }) => (await import("../serve.ts")).runServer(host)),

  command("hook", "answer one of a host's hooks from standard input", ["hook HOST < payload.json"])
    .argument("<host>")
    .action(async (host) => (await import("../hook.ts")).runHook(host)),
];
