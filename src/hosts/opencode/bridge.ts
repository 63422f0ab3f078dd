import { receiptsIn } from "../../format/receipt.ts";
import { locate } from "../../git/locate.ts";
import type { Caller, Handle } from "../../hub/events.ts";
import { Hub } from "../../hub/hub.ts";
import { rosterOf } from "../../sessions/roster.ts";
import { sessionKey } from "../../sessions/session.ts";
import { syncInBackground } from "../../sync/background.ts";
import type { Tool } from "../../tools/tool.ts";
import { runTool, tools } from "../../tools/tools.ts";
import { conversationWith } from "../conversation.ts";
import { record } from "../payload.ts";
import type { Callers } from "./callers.ts";
import { opencode } from "./index.ts";
import { tryRequest } from "./request.ts";

// What the plugins for both versions of OpenCode ask of Khala.

/** OpenCode starts the plugin once for each folder that it serves, and again after a change of settings. */
const hub = new Hub({ longLived: true, hosts: [opencode], services: [syncInBackground] });

export const toolsById: ReadonlyMap<string, Tool> = new Map(tools.map((tool) => [`khala_${tool.name}`, tool]));

/** OpenCode shows the model a thrown error as the tool's failure. */
export async function callTool(caller: Caller, tool: Tool, input: unknown): Promise<string> {
  const { text, isError } = await runTool(hub, caller, tool, record(input));
  if (isError) throw new Error(text);
  return text;
}

export function handleFor(callers: Callers): Handle {
  return (caller, event) => {
    if (event.kind === "command") beforeEvent(() => freeName(caller, event.args, callers));
    return hub.handle(caller, event);
  };
}

/** Adds what the session's messages show of earlier deliveries. One that has not joined is spared the request. */
export async function withMessages(caller: Caller, messages: () => Promise<unknown>): Promise<Caller> {
  if (caller.agent || !beforeEvent(() => hub.session(caller))) return caller;
  const found = await tryRequest("read a conversation", messages);
  return found ? { ...caller, conversation: conversationWith(() => receiptsIn(JSON.stringify(found))) } : caller;
}

/** `/new` leaves the earlier session open for good. If that one is idle, it gives up its name when asked for it. */
function freeName(newcomer: Caller, args: string, callers: Callers): void {
  const [wanted] = args.split(/\s/, 1);
  const members = rosterOf(hub.project(locate(newcomer.cwd))).live();
  const holder = members.find(({ name, state }) => name === wanted && state === "waiting");
  const caller = callers.sessions().find(({ host, id }) => sessionKey(host, id) === holder?.key);
  if (caller && caller.id !== newcomer.id) hub.handle(caller, { kind: "end" });
}

function beforeEvent<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    // The event that follows meets the same fault, and reports it.
    return undefined;
  }
}
