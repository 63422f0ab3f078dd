import { join } from "node:path";
import type { Caller, Conversation, SessionEvent } from "../../hub/events.ts";
import type { Origin } from "../../sessions/origin.ts";
import { beforeCommand } from "../before-command.ts";
import { hostPid } from "../host-pid.ts";
import { type Fields, record, text, texts } from "../payload.ts";
import { INTERRUPTED, LOADED, REWOUND } from "./mod/messages.ts";
import { COMMAND, EDIT_TOOLS, HOST, SHELL_TOOLS } from "./names.ts";
import { originOf, successorOf } from "./origin.ts";
import { pathsOf, structured, toolUse } from "./tool-calls.ts";
import { ClaudeTranscript } from "./transcript.ts";

const IS_COMMAND = new RegExp(`^${COMMAND}$`);
const TYPES_COMMAND = new RegExp(`^\\s*/${COMMAND}(\\s|$)`);
/** The wrappers of turns that no person typed. The client does not always say so in `source`. */
const MACHINE_MADE =
  /^\s*(Another Claude session sent a message:\s*)?<(task-notification|channel|[a-z-]+-message|system-reminder|tick)[\s>]/;

export function callerOf(payload: Fields): Caller | undefined {
  const id = text(payload.session_id);
  const cwd = text(payload.cwd);
  // Other clients run Claude Code's hooks too, and would misread the answers. These keys are theirs alone.
  if (!id || !cwd || "cursor_version" in payload || "timestamp" in payload) return undefined;
  const clientPid = clientOf(payload);
  // A spawned hook soon ends, so the client stands in until the server has heard of the session.
  const pid = isServer(payload) ? undefined : clientPid;
  const transcript = text(payload.transcript) || text(payload.transcript_path);
  const origin = (): Origin | undefined => originOf(payload, transcript, clientPid ?? process.ppid);
  const [agent, title] = [text(payload.agent_id) || undefined, text(payload.session_title) || undefined];
  return {
    host: HOST,
    id,
    cwd,
    agent,
    title,
    pid,
    clientPid,
    origin,
    conversation: conversationOf(payload, transcript, agent),
  };
}

function isServer(payload: Fields): boolean {
  return !("transcript_path" in payload) && payload.hook_event_name !== LOADED;
}

function clientOf(payload: Fields): number | undefined {
  // Only a command hook gets the whole payload, and a shell stands between it and the client.
  if ("transcript_path" in payload) return Number(process.env.CLAUDE_PID) || hostPid();
  const isClientsChild = !isServer(payload) || process.env.CLAUDE_PLUGIN_ROOT !== undefined;
  return isClientsChild ? process.ppid : undefined;
}

function conversationOf(payload: Fields, main: string, agent: string | undefined): Conversation | undefined {
  if (!main) return undefined;
  const path = agent ? join(main.replace(/\.jsonl$/, ""), "subagents", `agent-${agent}.jsonl`) : main;
  const turn = text(payload.prompt_id) || undefined;
  const calls = structured(payload.tool_calls);
  const call = text((Array.isArray(calls) ? record(calls.at(-1)) : payload).tool_use_id) || undefined;
  const anchor = text(payload.hook_event_name).startsWith("UserPrompt") ? turn : call;
  const hasMoved = (): boolean => successorOf(main) !== undefined;
  return { turn, anchor, transcript: { id: path, open: () => new ClaudeTranscript(path) }, hasMoved };
}

export function eventOf(payload: Fields): SessionEvent | undefined {
  switch (payload.hook_event_name) {
    case "UserPromptExpansion":
      if (!IS_COMMAND.test(text(payload.command_name))) return undefined;
      return { kind: "command", args: text(payload.command_args) };
    case "UserPromptSubmit":
      return promptEvent(text(payload.prompt), text(payload.source) || "user");
    case "PreToolUse":
      if (SHELL_TOOLS.includes(text(payload.tool_name))) return commandEvent(payload);
      if (!EDIT_TOOLS.includes(text(payload.tool_name))) return undefined;
      return { kind: "before-edit", paths: pathsOf({ ...payload, ...record(payload.tool_input) }) };
    case "PostToolBatch":
      return { kind: "after-tools", ...toolUse(structured(payload.tool_calls), text(payload.cwd)) };
    case REWOUND:
      return { kind: "rewound", receipts: texts(payload.receipts) };
    case "SubagentStart":
      return { kind: "subagent-start" };
    case "Stop":
    case "StopFailure":
      return { kind: "turn-end" };
    case INTERRUPTED:
      return { kind: "turn-end", interrupted: true };
    case LOADED:
      return { kind: "start" };
    case "SessionStart":
      if (payload.source === "compact") return { kind: "compacted" };
      return payload.source === "clear" ? { kind: "cleared" } : { kind: "start" };
    case "SessionEnd":
      // /branch ends a conversation just as /resume does. What starts next tells them apart.
      return { kind: "end", cleared: payload.reason === "clear" || payload.reason === "resume" };
    default:
      return undefined;
  }
}

function commandEvent(payload: Fields): SessionEvent | undefined {
  const line = text(payload.command ?? record(payload.tool_input).command);
  return beforeCommand(line, "", text(payload.tool_use_id));
}

function promptEvent(prompt: string, source: string): SessionEvent | undefined {
  // The command's own event comes with it, and must not find the session already joined under another name.
  if (TYPES_COMMAND.test(prompt)) return undefined;
  const typed = (source === "user" || source === "sdk") && !MACHINE_MADE.test(prompt);
  // A machine's turn is a request that news can ride on, but says nothing of what the user wants.
  return typed ? { kind: "prompt", text: prompt } : { kind: "after-tools", read: [], edited: [], commands: [] };
}
