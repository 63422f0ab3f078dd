import type { CallToolResult, JSONRPCMessage, RequestId, Transport } from "@modelcontextprotocol/server";
import type { Input } from "../tools/tool.ts";

export type CallTool = (name: string, input: Input, meta: Input) => CallToolResult;

const VERSION_KEY = "io.modelcontextprotocol/protocolVersion";

interface Call {
  readonly id: RequestId;
  readonly name: string;
  readonly input: Input;
  readonly meta: Input;
}

/**
 * The SDK takes longer to dispatch a tool call than Khala to answer it, and every hook is one. So it gets the first,
 * which settles the protocol's revision, and later calls of that revision are answered here in the same form.
 * Returns the transport for the SDK, which still gets every other message.
 */
export function withShortcut(wire: Transport, callTool: CallTool): Transport {
  /** By id, the revision of each call that the SDK is working on. A later call must not overtake them. */
  const pending = new Map<unknown, unknown>();
  let learned: { revision: unknown; form: object } | undefined;

  const sdk: Transport = {
    start: () => wire.start(),
    close: () => wire.close(),
    send(message, options) {
      if ("result" in message && pending.has(message.id)) {
        learned = { revision: pending.get(message.id), form: { ...message.result, content: [] } };
      }
      if (!("method" in message)) pending.delete(message.id);
      return wire.send(message, options);
    },
  };
  wire.onclose = () => sdk.onclose?.();
  wire.onerror = (error) => sdk.onerror?.(error);
  wire.onmessage = (message) => {
    const call = plainCall(message);
    if (call && learned && learned.revision === call.meta[VERSION_KEY] && pending.size === 0) {
      const result = { ...learned.form, ...callTool(call.name, call.input, call.meta) };
      wire.send({ jsonrpc: "2.0", id: call.id, result }).catch((error) => sdk.onerror?.(error));
      return;
    }
    if (call) pending.set(call.id, call.meta[VERSION_KEY]);
    // The SDK does not answer a cancelled call.
    else if ("method" in message && message.method === "notifications/cancelled")
      pending.delete(message.params?.requestId);
    sdk.onmessage?.(message);
  };
  return sdk;
}

/** A well-formed tool call that asks for nothing but its result. */
function plainCall(message: JSONRPCMessage): Call | undefined {
  if (!("id" in message && "method" in message) || message.method !== "tools/call") return undefined;
  const { name, arguments: input = {}, _meta: meta = {}, ...rest } = message.params ?? {};
  const isPlain = typeof name === "string" && input?.constructor === Object && Object.keys(rest).length === 0;
  return isPlain ? { id: message.id, name, input: input as Input, meta } : undefined;
}
