import { Server } from "@modelcontextprotocol/server";
import type { Host } from "../hosts/host.ts";
import { stampedCaller } from "../hosts/stamp.ts";
import type { Hub } from "../hub/hub.ts";
import { tryOrLog } from "../store/error-log.ts";
import type { Input } from "../tools/arguments.ts";
import { VERSION } from "../version.ts";
import { callTool, listTools, resultOf } from "./tools.ts";

/** Hooks call it by name. It is not listed, so no model sees it. */
const HOOK_TOOL = "hook";

/** The server for a host whose hooks say which session is calling. */
export function hostServer(hub: Hub, host: Host): Server {
  const server = new Server({ name: "khala", version: VERSION }, { capabilities: { tools: {} } });
  server.setRequestHandler("tools/list", () => ({ tools: listTools(host) }));
  server.setRequestHandler("tools/call", ({ params: { name, arguments: input = {}, _meta: meta = {} } }) => {
    if (name === HOOK_TOOL) return resultOf({ text: answerHook(hub, host, input, meta), isError: false });
    return callTool(hub, host.caller?.(meta) ?? stampedCaller(input), name, input);
  });
  return server;
}

/** No text at all is the answer that a host is quickest done with. */
function answerHook(hub: Hub, host: Host, payload: Input, meta: Input): string {
  // Bad input must not put an error on the user's screen.
  const answer = tryOrLog(undefined, `answer a hook of ${host.name}`, () => host.answer?.(payload, hub.handle, meta));
  return answer ? JSON.stringify(answer) : "";
}
