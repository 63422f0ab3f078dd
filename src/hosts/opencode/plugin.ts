import { locate } from "../../git/locate.ts";
import type { Caller, Handle } from "../../hub/events.ts";
import { Hub } from "../../hub/hub.ts";
import { rosterOf } from "../../sessions/roster.ts";
import { sessionKey } from "../../sessions/session.ts";
import { syncInBackground } from "../../sync/background.ts";
import type { Tool } from "../../tools/tool.ts";
import { runTool, tools } from "../../tools/tools.ts";
import { record } from "../payload.ts";
import type { Hooks, PluginInput, PluginTool } from "./api.ts";
import { Callers } from "./callers.ts";
import { sessionHooks } from "./hooks.ts";

/** OpenCode calls the plugin once for each folder that it serves, and again after a change of settings. */
const hub = new Hub({ longLived: true, services: [syncInBackground] });
const toolsById = new Map(tools.map((tool) => [`khala_${tool.name}`, tool]));

/** `/new` leaves the earlier session open for good. If that one is at rest, it gives up its name when asked for it. */
function makeWay(newcomer: Caller, args: string, callers: Callers): void {
  try {
    const [wanted] = args.split(/\s/, 1);
    const members = rosterOf(hub.project(locate(newcomer.cwd))).live();
    const holder = members.find(({ name, state }) => name === wanted && state === "waiting");
    const caller = callers.all().find(({ host, id, agent }) => !agent && sessionKey(host, id) === holder?.key);
    if (caller && caller.id !== newcomer.id) hub.handle(caller, { kind: "end" });
  } catch {
    // The command meets the same fault, and reports it.
  }
}

function pluginTool(tool: Tool, callers: Callers): PluginTool {
  return {
    description: tool.description,
    args: tool.inputSchema.properties,
    async execute(input, { sessionID }) {
      const { text, isError } = await runTool(hub, await callers.of(sessionID), tool, record(input));
      if (isError) throw new Error(text);
      return text;
    },
  };
}

/** The only export, since OpenCode takes each one for a plugin. */
export async function Khala(host: PluginInput): Promise<Hooks> {
  const callers = new Callers(host);
  const handle: Handle = (caller, event) => {
    if (event.kind === "command") makeWay(caller, event.args, callers);
    return hub.handle(caller, event);
  };
  return {
    ...sessionHooks(host, callers, handle),
    tool: Object.fromEntries([...toolsById].map(([id, tool]) => [id, pluginTool(tool, callers)])),
    // From `args` alone, OpenCode would tell the model that every argument is required.
    async "tool.definition"({ toolID }, output) {
      const tool = toolsById.get(toolID);
      if (tool) output.jsonSchema = tool.inputSchema;
    },
  };
}
