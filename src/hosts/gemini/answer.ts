import { resolve } from "node:path";
import type { Caller, Handle, SessionEvent, ToolUse } from "../../hub/events.ts";
import { beforeCommand } from "../before-command.ts";
import { commandRun } from "../command-run.ts";
import { conversationWith } from "../conversation.ts";
import { hookAnswer } from "../hook-answer.ts";
import { hostPid } from "../host-pid.ts";
import { type Fields, record, text, texts } from "../payload.ts";
import { filesRead } from "../shell-reads.ts";
import { stamp } from "../stamp.ts";
import { COMMAND_PREFIX, DELEGATE_TOOL, EDIT_TOOLS, HOST, SERVER, SHELL_TOOL } from "./names.ts";
import { receiptsInTranscript } from "./transcript.ts";

/** The last lines of a failed command's report. A command that succeeds has no such line. */
const FAILURE = /\n(?:Exit Code|Signal): .*(?:\n(?:Background PIDs|Process Group PGID): .*)*(?:\n<\/\w+>)?$/;
/** What a report has before and after the command's output. */
const FRAME = /^(?:<\w+>\n)?Output: |\n(?:Exit Code|Signal|Background PIDs|Process Group PGID): .*|\n<\/\w+>$/g;

function toolUse(tool: string, input: Fields, response: Fields, cwd: string): ToolUse {
  const none = { read: [], edited: [], commands: [] };
  if (response.error) return none;
  if (EDIT_TOOLS.includes(tool)) return { ...none, edited: texts(input.file_path) };
  if (tool === "read_file") return { ...none, read: texts(input.file_path) };
  if (tool === "read_many_files") return { ...none, read: texts(input.include).filter((path) => !path.includes("*")) };
  if (tool !== SHELL_TOOL) return none;
  const line = text(input.command);
  const report = text(response.llmContent);
  const command = commandRun(line, FAILURE.test(report.slice(-500)), report.replace(FRAME, ""));
  return { ...none, read: filesRead(line, resolve(cwd, text(input.dir_path))), commands: [command] };
}

function decode(payload: Fields, cwd: string): SessionEvent | undefined {
  const tool = text(payload.tool_name);
  const input = record(payload.tool_input);
  switch (payload.hook_event_name) {
    case "BeforeAgent": {
      const prompt = text(payload.prompt);
      if (!prompt.startsWith(COMMAND_PREFIX)) return { kind: "prompt", text: prompt };
      return { kind: "command", args: prompt.slice(COMMAND_PREFIX.length).trim() };
    }
    case "BeforeTool":
      if (tool === DELEGATE_TOOL) return { kind: "delegation", open: true };
      if (tool === SHELL_TOOL) return beforeCommand(text(input.command), text(input.dir_path));
      return EDIT_TOOLS.includes(tool) ? { kind: "before-edit", paths: texts(input.file_path) } : undefined;
    case "AfterTool": {
      const response = record(payload.tool_response);
      // Of a tool that fails, the model gets the error and nothing else.
      return { kind: "after-tools", silent: Boolean(response.error), ...toolUse(tool, input, response, cwd) };
    }
    case "AfterAgent":
      return { kind: "turn-end" };
    case "PreCompress":
      // The automatic trigger fires before every request, whether or not anything is compressed.
      return payload.trigger === "manual" ? { kind: "compacted", silent: true } : undefined;
    case "SessionStart":
      return payload.source === "clear" ? { kind: "cleared", silent: true } : undefined;
    case "SessionEnd":
      return { kind: "end", cleared: payload.reason === "clear" };
    default:
      return undefined;
  }
}

function callerOf(payload: Fields): Caller | undefined {
  const [id, cwd] = [text(payload.session_id), text(payload.cwd)];
  if (!id || !cwd) return undefined;
  const path = payload.hook_event_name === "BeforeAgent" ? text(payload.transcript_path) : "";
  const conversation = conversationWith(path ? () => receiptsInTranscript(path) : undefined);
  return { host: HOST, id, cwd, pid: hostPid(), conversation };
}

export function answer(raw: unknown, handle: Handle): object | undefined {
  const payload = record(raw);
  const caller = callerOf(payload);
  if (!caller) return undefined;
  const hookEventName = text(payload.hook_event_name);
  if (hookEventName === "BeforeTool" && record(payload.mcp_context).server_name === SERVER) {
    return { hookSpecificOutput: { hookEventName, tool_input: stamp(record(payload.tool_input), caller) } };
  }
  if (hookEventName === "AfterTool" && payload.tool_name === DELEGATE_TOOL) {
    handle(caller, { kind: "delegation", open: false });
  }
  const event = decode(payload, caller.cwd);
  const { deny, ...reply } = event ? handle(caller, event) : {};
  const told = hookAnswer(hookEventName, reply);
  return deny ? { ...told, decision: "deny", reason: deny } : told;
}
