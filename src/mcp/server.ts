import { Server, type Tool } from "@modelcontextprotocol/server";
import { quietly } from "../errors.ts";
import { locate } from "../git/locate.ts";
import type { Host } from "../hosts/host.ts";
import { stampedCaller } from "../hosts/stamp.ts";
import type { Caller } from "../hub/events.ts";
import type { Hub } from "../hub/hub.ts";
import { PLAIN_MCP_HOST } from "../sessions/session.ts";
import { randomToken } from "../store/files.ts";
import { type Input, textOf } from "../tools/tool.ts";
import { type Answer, attempt, runTool, tools } from "../tools/tools.ts";
import { VERSION } from "../version.ts";
import { joinPlainly, joinTool, PLAIN_INSTRUCTIONS, serveFiles } from "./plain-client.ts";
import type { CallTool } from "./shortcut.ts";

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

export interface Connection {
  /** Never throws. */
  readonly callTool: CallTool;
  /** The SDK may ask for more than one while it settles the protocol's revision. */
  createServer(): Server;
}

/** Without a host, the connection itself is the session. */
export function connectionTo(hub: Hub, host: Host | undefined): Connection {
  let self: Caller = { host: PLAIN_MCP_HOST, id: randomToken() + randomToken(), cwd: process.cwd() };

  function answer(name: string, input: Input, meta: Input): Answer {
    if (host && name === HOOK_TOOL) return { text: answerHook(hub, host, input, meta), isError: false };
    if (!host && name === joinTool.name) {
      return attempt(() => {
        const caller = { ...self, cwd: textOf(input, "cwd") ?? self.cwd };
        const briefing = joinPlainly(hub, caller, input);
        self = caller;
        return briefing;
      });
    }
    const tool = tools.find((each) => each.name === name);
    if (!tool)
      return { text: `Khala has only these tools: ${tools.map((each) => each.name).join(", ")}.`, isError: true };
    return runTool(hub, host ? (host.caller?.(meta) ?? stampedCaller(input)) : self, tool, input);
  }

  const callTool: CallTool = (name, input, meta) => {
    const { text, isError } = answer(name, input, meta);
    return { content: [{ type: "text", text }], isError };
  };

  function createServer(): Server {
    const capabilities = host ? { tools: {} } : { tools: {}, resources: {} };
    const instructions = host ? undefined : PLAIN_INSTRUCTIONS;
    const server = new Server({ name: "khala", version: VERSION }, { capabilities, instructions });
    server.setRequestHandler("tools/list", () => ({ tools: toolsFor(host) }));
    server.setRequestHandler("tools/call", ({ params }) =>
      callTool(params.name, params.arguments ?? {}, params._meta ?? {}),
    );
    if (!host)
      serveFiles(
        server,
        () => hub.project(locate(self.cwd)),
        () => hub.session(self),
      );
    return server;
  }

  return { callTool, createServer };
}

/** No text at all is the answer that a host is quickest done with. */
function answerHook(hub: Hub, host: Host, payload: Input, meta: Input): string {
  // Bad input must not put an error on the user's screen.
  const answer = quietly(() => host.answer?.(payload, hub.handle, meta));
  return answer ? JSON.stringify(answer) : "";
}
