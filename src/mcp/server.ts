import { Server, type Tool } from "@modelcontextprotocol/server";
import type { Host } from "../hosts/host.ts";
import { stampedCaller } from "../hosts/stamp.ts";
import type { Caller } from "../session/events.ts";
import type { Hub } from "../session/hub.ts";
import { PLAIN_MCP_HOST } from "../session/session.ts";
import { randomToken } from "../store/files.ts";
import { locate } from "../store/place.ts";
import { type Input, textOf } from "../tools/tool.ts";
import { type Answer, attempt, callTool, tools } from "../tools/tools.ts";
import { VERSION } from "../version.ts";
import { joinPlainly, joinTool, PLAIN_INSTRUCTIONS, serveFiles } from "./plain-client.ts";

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

/** Without a host, the connection itself is the session. */
export function createServer(hub: Hub, host: Host | undefined): Server {
  const capabilities = host ? { tools: {} } : { tools: {}, resources: {} };
  const instructions = host ? undefined : PLAIN_INSTRUCTIONS;
  const server = new Server({ name: "khala", version: VERSION }, { capabilities, instructions });
  let connection: Caller = { host: PLAIN_MCP_HOST, id: randomToken() + randomToken(), cwd: process.cwd() };

  function call(name: string, input: Input, meta: Input): Answer {
    if (host && name === HOOK_TOOL) return { text: answerHook(hub, host, input, meta), isError: false };
    if (!host && name === joinTool.name) {
      return attempt(() => {
        const caller = { ...connection, cwd: textOf(input, "cwd") ?? connection.cwd };
        const briefing = joinPlainly(hub, caller, input);
        connection = caller;
        return briefing;
      });
    }
    const tool = tools.find((each) => each.name === name);
    if (!tool)
      return { text: `Khala has only these tools: ${tools.map((each) => each.name).join(", ")}.`, isError: true };
    return callTool(hub, host ? (host.caller?.(meta) ?? stampedCaller(input)) : connection, tool, input);
  }

  server.setRequestHandler("tools/list", () => ({ tools: toolsFor(host) }));
  server.setRequestHandler("tools/call", ({ params }) => {
    const { text, isError } = call(params.name, params.arguments ?? {}, params._meta ?? {});
    return { content: [{ type: "text", text }], isError };
  });
  if (!host)
    serveFiles(
      server,
      () => hub.project(locate(connection.cwd)),
      () => hub.session(connection),
    );
  return server;
}

function answerHook(hub: Hub, host: Host, payload: Input, meta: Input): string {
  try {
    return JSON.stringify(host.answer?.(payload, hub.handle, meta) ?? {});
  } catch {
    // Bad input must not put an error on the user's screen.
    return "{}";
  }
}
