import type { Tool } from "../../../tools/tool.ts";
import { callTool, handleFor, toolsById } from "../bridge.ts";
import { Callers } from "../callers.ts";
import type { Hooks, PluginInput, PluginTool } from "./api.ts";
import { sessionHooks } from "./hooks.ts";

export async function server(host: PluginInput): Promise<Hooks> {
  const callers = new Callers(host.directory, async (id) => (await host.client.session.get({ path: { id } })).data);
  const pluginTool = (tool: Tool): PluginTool => ({
    description: tool.description,
    args: tool.inputSchema.properties,
    execute: async (input, { sessionID }) => callTool(await callers.of(sessionID), tool, input),
  });
  return {
    ...sessionHooks(host, callers, handleFor(callers)),
    tool: Object.fromEntries([...toolsById].map(([id, tool]) => [id, pluginTool(tool)])),
    // From `args` alone, OpenCode would tell the model that every argument is required.
    async "tool.definition"({ toolID }, output) {
      const tool = toolsById.get(toolID);
      if (tool) output.jsonSchema = tool.inputSchema;
    },
  };
}
