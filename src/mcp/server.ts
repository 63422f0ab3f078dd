import { Server, type Tool } from "@modelcontextprotocol/server";
import { quietly } from "../errors.ts";
import { locate } from "../git/locate.ts";
import type { Host } from "../hosts/host.ts";
import { stampedCaller } from "../hosts/stamp.ts";
import type { Caller } from "../hub/events.ts";
import type { Hub } from "../hub/hub.ts";
import { PLAIN_MCP_HOST } from "../sessions/session.ts";
import { randomToken } from "../store/files.ts";
import { type Input, parseArguments } from "../tools/arguments.ts";
import { type Answer, attempt, runTool, tools } from "../tools/tools.ts";
import { VERSION } from "../version.ts";
import { JOIN_ARGUMENTS, joinPlainly, joinTool, PLAIN_INSTRUCTIONS, serveFiles } from "./plain-client.ts";

/** Hooks call it by name. It is not listed, so no model sees it. */
const HOOK_TOOL = "hook";

function toolsFor(host: Host | undefined): Tool[] {
  const listed = tools.map(({ name, description, inputSchema, isReadOnly = false }) => ({
    name,
    description,
    inputSchema,
    annotations: { readOnlyHint: isReadOnly, destructiveHint: false, openWorldHint: false },
    _meta: name === "share" ? host?.shareMeta : undefined,
  }));
  return host ? listed : [joinTool, ...listed];
}

/**
 * Returns the maker of one connection's server, which the SDK may call more than once while it settles the protocol's
 * revision. Without a host, the connection itself is the session.
 */
export function connectionTo(hub: Hub, host: Host | undefined): () => Server {
  let self: Caller = { host: PLAIN_MCP_HOST, id: randomToken() + randomToken(), cwd: process.cwd() };

  async function answer(name: string, input: Input, meta: Input): Promise<Answer> {
    if (host && name === HOOK_TOOL) return { text: answerHook(hub, host, input, meta), isError: false };
    if (!host && name === joinTool.name) {
      return attempt(() => {
        const given = parseArguments(JOIN_ARGUMENTS, input);
        const caller = { ...self, cwd: given.cwd ?? self.cwd };
        const briefing = joinPlainly(hub, caller, given);
        self = caller;
        return briefing;
      });
    }
    const tool = tools.find((each) => each.name === name);
    if (!tool)
      return { text: `Khala has only these tools: ${tools.map((each) => each.name).join(", ")}.`, isError: true };
    return runTool(hub, host ? (host.caller?.(meta) ?? stampedCaller(input)) : self, tool, input);
  }

  function createServer(): Server {
    const capabilities = host ? { tools: {} } : { tools: {}, resources: {} };
    const instructions = host ? undefined : PLAIN_INSTRUCTIONS;
    const server = new Server({ name: "khala", version: VERSION }, { capabilities, instructions });
    server.setRequestHandler("tools/list", () => ({ tools: toolsFor(host) }));
    server.setRequestHandler("tools/call", async ({ params }) => {
      const { text, isError } = await answer(params.name, params.arguments ?? {}, params._meta ?? {});
      return { content: [{ type: "text", text }], isError };
    });
    if (!host)
      serveFiles(
        server,
        () => hub.project(locate(self.cwd)),
        () => hub.session(self),
      );
    return server;
  }

  return createServer;
}

/** No text at all is the answer that a host is quickest done with. */
function answerHook(hub: Hub, host: Host, payload: Input, meta: Input): string {
  // Bad input must not put an error on the user's screen.
  const answer = quietly(() => host.answer?.(payload, hub.handle, meta));
  return answer ? JSON.stringify(answer) : "";
}
