import type { Caller, Handle, Reply, SessionEvent } from "../../../hub/events.ts";
import { COMMAND_PROMPT, COMMAND_SUMMARY } from "../../command-text.ts";
import { record, text } from "../../payload.ts";
import { withMessages } from "../bridge.ts";
import type { Callers } from "../callers.ts";
import { COMMAND, SESSION_VARIABLE } from "../names.ts";
import { tryRequest } from "../request.ts";
import { eventBefore, toolUse } from "../tool-use.ts";
import type { Hooks, Part, PluginInput } from "./api.ts";

/**
 * OpenCode runs !`...` and attaches @files anywhere in an expanded template, the user's words included. A template
 * that asks only for an argument that nobody gives expands to nothing, and the words stay text.
 */
const EMPTY_TEMPLATE = "$9999";
const TOAST_MS = 8000;

const SESSION_EVENTS = new Map<string, SessionEvent>([
  ["session.idle", { kind: "turn-end" }],
  ["session.compacted", { kind: "compacted", silent: true }],
  ["session.deleted", { kind: "end" }],
]);

function eventOf(parts: readonly Part[], caller: Caller): SessionEvent {
  if (caller.agent) return { kind: "subagent-start" };
  const typed = parts.filter((part) => part.type === "text" && !part.synthetic).map((part) => text(part.text));
  if (!parts.some((part) => part.synthetic && part.text === COMMAND_PROMPT))
    return { kind: "prompt", text: typed.join("\n") };
  return { kind: "command", args: text(typed[0]).slice(`/${COMMAND}`.length).trim() };
}

/** Turns what happens in OpenCode's sessions into events, and puts the replies where the model and the user see them. */
export function sessionHooks(
  host: PluginInput,
  callers: Callers,
  handle: Handle,
): Omit<Hooks, "tool" | "tool.definition"> {
  function tell(caller: Caller, event: SessionEvent): Reply {
    const reply = handle(caller, event);
    if (reply.notice) {
      const body = { message: reply.notice, variant: "info", duration: TOAST_MS } as const;
      void tryRequest("show a notice", () => host.client.tui.showToast({ body }));
    }
    return reply;
  }

  return {
    async config(config) {
      config.command = { [COMMAND]: { template: EMPTY_TEMPLATE, description: COMMAND_SUMMARY }, ...config.command };
    },

    async "command.execute.before"({ command, arguments: args }, { parts }) {
      // One that expands to something is the user's own command of the same name.
      if (command !== COMMAND || parts[0]?.text !== "") return;
      const typed = { type: "text", text: `/${COMMAND} ${args}`.trim() };
      parts.splice(0, 1, typed, { type: "text", text: COMMAND_PROMPT, synthetic: true });
    },

    async "chat.message"({ sessionID }, { message, parts }) {
      const messages = async (): Promise<unknown> =>
        (await host.client.session.messages({ path: { id: sessionID } })).data;
      const caller = await withMessages(await callers.of(sessionID), messages);
      const last = parts.at(-1)?.id;
      if (!last) return;
      const { context } = tell(caller, eventOf(parts, caller));
      // Parts are read back in the order of their ids.
      const place = { id: `${last}k`, sessionID, messageID: message.id };
      if (context) parts.push({ ...place, type: "text", text: context, synthetic: true });
    },

    async "tool.execute.before"({ tool, sessionID }, { args }) {
      const event = eventBefore(tool, args);
      if (!event) return;
      const { deny } = tell(await callers.of(sessionID), event);
      if (deny) throw new Error(deny);
    },

    async "tool.execute.after"({ tool, sessionID, args }, result) {
      if (!result) return;
      const caller = await callers.of(sessionID);
      const use = toolUse(tool, args, { ...record(result.metadata), output: result.output }, caller.cwd);
      const { context } = tell(caller, { kind: "after-tools", ...use });
      if (!context) return;
      if (Array.isArray(result.content)) result.content.push({ type: "text", text: context });
      else result.output = `${text(result.output)}\n\n${context}`;
    },

    async "shell.env"({ sessionID }, { env }) {
      if (sessionID) env[SESSION_VARIABLE] = (await callers.of(sessionID)).id;
    },

    async event({ event: { type, properties } }) {
      const event = SESSION_EVENTS.get(type);
      if (!event) return;
      const id = text(record(properties).sessionID ?? record(record(properties).info).id);
      const caller = callers.known(id);
      if (event.kind === "end") callers.forget(id);
      if (caller && !caller.agent) tell(caller, event);
    },
  };
}
