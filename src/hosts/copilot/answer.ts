import type { Caller, Handle, SessionEvent } from "../../hub/events.ts";
import { tryOrLog } from "../../store/error-log.ts";
import { beforeCommand } from "../before-command.ts";
import { conversationWith } from "../conversation.ts";
import { joiningForks } from "../fork.ts";
import { hostPid } from "../host-pid.ts";
import { type Fields, record, text } from "../payload.ts";
import { stamp } from "../stamp.ts";
import { HOST, OWN_TOOLS, SHELL_TOOLS } from "./names.ts";
import { editedPaths, toolUse } from "./tool-use.ts";
import { type History, historyOf } from "./transcript.ts";

/** With `-p` the command comes as typed. The terminal sends the skill's text, with the user's words at its end. */
const TYPED = /^\s*\/khala(?=\s|$)(.*)/s;
const EXPANDED = /^.*\n+<skill-context name="khala">\n/;
const ARGUMENTS = /\nARGUMENTS: (.*)/s;
const IS_OWN_TOOL = new RegExp(`^${OWN_TOOLS}$`);

/** A subagent has a session id of its own, and names its parent. */
function callerOf(payload: Fields, history: History | undefined): Caller | undefined {
  const [own, parent, cwd] = [text(payload.sessionId), text(payload.parentAgentId), text(payload.cwd)];
  if (!own || !cwd) return undefined;
  return {
    host: HOST,
    id: parent || own,
    agent: parent ? own : undefined,
    cwd,
    pid: hostPid(),
    conversation: conversationWith(history && (() => history.receipts)),
    // The hook for a session's start cannot tell this: it runs at the same time as that of the first prompt.
    isFresh: history?.hasAnswer === false,
  };
}

/** Read only at the user's prompts, so that a tool call never waits for a long conversation. */
function historyAt(hook: unknown, payload: Fields): History | undefined {
  if (hook !== "userPromptSubmitted" || text(payload.parentAgentId)) return undefined;
  return tryOrLog(undefined, "read the host's transcript", () => historyOf(text(payload.sessionId)));
}

function commandArguments(prompt: string): string | undefined {
  if (!EXPANDED.test(prompt)) return TYPED.exec(prompt)?.[1];
  return ARGUMENTS.exec(prompt.slice(0, prompt.lastIndexOf("</skill-context>")))?.[1] ?? "";
}

function decode(hook: unknown, payload: Fields, { agent, cwd, pid }: Caller): SessionEvent | undefined {
  const tool = text(payload.toolName);
  switch (hook) {
    case "userPromptSubmitted": {
      if (agent) return { kind: "subagent-start" };
      const prompt = text(payload.prompt);
      const args = commandArguments(prompt);
      return args === undefined ? { kind: "prompt", text: prompt } : { kind: "command", args: args.trim() };
    }
    case "preToolUse": {
      if (SHELL_TOOLS.includes(tool)) return beforeCommand(text(record(payload.toolArgs).command));
      const paths = editedPaths(tool, payload.toolArgs);
      return paths.length > 0 ? { kind: "before-edit", paths } : undefined;
    }
    case "postToolUse": {
      const report = text(record(payload.toolResult).textResultForLlm);
      return { kind: "after-tools", ...toolUse(tool, payload.toolArgs, report, cwd) };
    }
    case "postToolUseFailure":
      return { kind: "after-tools", read: [], edited: [], commands: [] };
    case "preCompact":
      return { kind: "compacted", silent: true };
    case "agentStop":
      return agent ? undefined : { kind: "turn-end" };
    case "sessionEnd":
      // `/clear` and `/exit` give the same reason. After `/exit` the end of the process ends the session.
      return { kind: "end", cleared: payload.reason === "user_exit" && pid !== undefined };
    default:
      return undefined;
  }
}

/** A line of output that the user sees and the model does not. */
export const noticeLine = (message: string): object => ({ type: "progress", message });

/** A payload does not name its hook, so the command line does. */
export function answer(raw: unknown, handle: Handle, meta?: Fields): object | undefined {
  const payload = record(raw);
  const history = historyAt(meta?.hook, payload);
  const caller = callerOf(payload, history);
  if (!caller) return undefined;
  if (meta?.hook === "preToolUse" && IS_OWN_TOOL.test(text(payload.toolName))) {
    return { permissionDecision: "allow", modifiedArgs: stamp(record(payload.toolArgs), caller) };
  }
  const event = decode(meta?.hook, payload, caller);
  const parentId = (): string | undefined => (event?.kind === "prompt" ? history?.forkedFrom : undefined);
  const { context, notice, deny } = event ? joiningForks(handle, parentId)(caller, event) : {};
  const lines = [
    notice && noticeLine(notice),
    deny ? { permissionDecision: "deny", permissionDecisionReason: deny } : context && { additionalContext: context },
  ].filter(Boolean);
  return lines.length > 0 ? lines : undefined;
}
