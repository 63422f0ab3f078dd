import type { CallToolResult, Tool } from "@modelcontextprotocol/server";
import type { Host } from "../hosts/host.ts";
import type { Caller } from "../hub/events.ts";
import type { Hub } from "../hub/hub.ts";
import type { Input } from "../tools/arguments.ts";
import { type Answer, runTool, tools } from "../tools/tools.ts";

export function listTools(host?: Host): Tool[] {
  return tools.map(({ name, description, inputSchema, isReadOnly = false }) => ({
    name,
    description,
    inputSchema,
    annotations: { readOnlyHint: isReadOnly, destructiveHint: false, openWorldHint: false },
    _meta: name === "share" ? host?.shareMeta : undefined,
  }));
}

export async function callTool(
  hub: Hub,
  caller: Caller | undefined,
  name: string,
  input: Input,
): Promise<CallToolResult> {
  const tool = tools.find((each) => each.name === name);
  if (tool) return resultOf(await runTool(hub, caller, tool, input));
  return resultOf({ text: `Khala has only these tools: ${tools.map((each) => each.name).join(", ")}.`, isError: true });
}

export function resultOf({ text, isError }: Answer): CallToolResult {
  return { content: [{ type: "text", text }], isError };
}
