import type { Caller, Handle, Reply, SessionEvent } from "../../../hub/events.ts";
import { joiningForks } from "../../fork.ts";
import { record, text } from "../../payload.ts";
import { withMessages } from "../bridge.ts";
import type { Callers } from "../callers.ts";
import { COMMAND } from "../names.ts";
import { tryRequest } from "../request.ts";
import { eventBefore, toolUse } from "../tool-use.ts";
import type { Context } from "./api.ts";

const TYPED_COMMAND = new RegExp(`^/${COMMAND}(?=\\s|$)(.*)`, "s");
/** A notice can only be shown as the description of a message to the model. */
const NOTICE_ONLY = "Khala showed the user a notice. It needs no answer.";
const NO_TOOLS = { read: [], edited: [], commands: [] };

const SESSION_EVENTS = new Map<string, SessionEvent>([
  ["session.execution.succeeded", { kind: "turn-end" }],
  ["session.execution.failed", { kind: "turn-end", interrupted: true }],
  ["session.execution.interrupted", { kind: "turn-end", interrupted: true }],
  ["session.compaction.ended", { kind: "compacted", silent: true }],
  ["session.deleted", { kind: "end" }],
]);

function promptEvent(prompt: string, caller: Caller): SessionEvent {
  if (caller.agent) return { kind: "subagent-start" };
  // `opencode run` carries out no command, and puts quotes around an argument that holds a space.
  const isQuoted = prompt.startsWith('"') && prompt.endsWith('"');
  const command = TYPED_COMMAND.exec(isQuoted ? prompt.slice(1, -1).replaceAll('\\"', '"') : prompt);
  return command ? { kind: "command", args: text(command[1]).trim() } : { kind: "prompt", text: prompt };
}

/** Turns prompts and tool calls into events, and puts the replies where the model and the user see them. */
export async function addHooks(host: Context, callers: Callers, handle: Handle): Promise<void> {
  async function tell(sessionID: string, { context, notice }: Reply): Promise<void> {
    if (!context && !notice) return;
    const message = { sessionID, text: context || NOTICE_ONLY, description: notice, resume: false } as const;
    await tryRequest("add to a conversation", () => host.session.synthetic(message));
  }

  await host.session.hook("prompt", async ({ sessionID, prompt }) => {
    const caller = await withMessages(await callers.of(sessionID), () => host.session.context({ sessionID }));
    const event = promptEvent(text(prompt.text), caller);
    const session = await tryRequest("look up a session", () => host.session.get({ sessionID }));
    const parentId = event.kind === "prompt" ? session?.fork?.sessionID : undefined;
    await tell(sessionID, joiningForks(handle, () => parentId)(caller, event));
  });

  await host.tool.hook("execute.before", async ({ sessionID, tool, input }) => {
    const event = eventBefore(tool, input);
    if (!event) return;
    const { deny } = handle(await callers.of(sessionID), event);
    if (deny) throw new Error(deny);
  });

  await host.tool.hook("execute.after", async ({ sessionID, tool, input, result }) => {
    const caller = await callers.of(sessionID);
    const use = result ? toolUse(tool, input, result.output, caller.cwd) : NO_TOOLS;
    await tell(sessionID, handle(caller, { kind: "after-tools", ...use }));
  });
}

/** Runs until `signal` aborts. */
export async function followEvents(
  host: Context,
  callers: Callers,
  handle: Handle,
  signal: AbortSignal,
): Promise<void> {
  for await (const { type, data } of host.event.subscribe({ signal })) {
    const id = text(record(data).sessionID);
    const [caller, event] = [callers.known(id), SESSION_EVENTS.get(type)];
    // A session that moves to another folder is served by that folder's plugin from then on.
    if (type === "session.deleted" || type === "session.moved") callers.forget(id);
    if (event && caller && !caller.agent) handle(caller, event);
  }
}
