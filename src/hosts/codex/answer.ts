import type { Handle, SessionEvent } from "../../hub/events.ts";
import { beforeCommand } from "../before-command.ts";
import { commandRun } from "../command-run.ts";
import { joiningForks } from "../fork.ts";
import { hookAnswer } from "../hook-answer.ts";
import { patchPaths } from "../patch-paths.ts";
import { type Fields, record, text } from "../payload.ts";
import { filesRead } from "../shell-reads.ts";
import { callerOf } from "./caller.ts";
import { forkedFrom } from "./transcript.ts";

/** The terminal sends a mention of the skill as typed, and the desktop app as a link to its file. */
const COMMAND = /^\s*(?:\$khala|\[\$khala\]\(.*?SKILL\.md\))(?=\s|$)/;

function decode(payload: Fields, cwd: string): SessionEvent | undefined {
  const input = text(record(payload.tool_input).command);
  const patched = payload.tool_name === "apply_patch" ? patchPaths(input) : [];
  switch (payload.hook_event_name) {
    case "UserPromptSubmit": {
      const prompt = text(payload.prompt);
      const command = COMMAND.exec(prompt)?.[0];
      return command
        ? { kind: "command", args: prompt.slice(command.length).trim() }
        : { kind: "prompt", text: prompt };
    }
    case "PreToolUse":
      if (payload.tool_name === "Bash") return beforeCommand(input);
      return patched.length > 0 ? { kind: "before-edit", paths: patched } : undefined;
    case "PostToolUse": {
      if (payload.tool_name !== "Bash") return { kind: "after-tools", read: [], edited: patched, commands: [] };
      // Codex reads files through the shell, and does not tell hooks how a command ended.
      const commands = [commandRun(input, false, text(payload.tool_response))];
      return { kind: "after-tools", read: filesRead(input, cwd), edited: [], commands };
    }
    case "SubagentStart":
      return { kind: "subagent-start" };
    case "SessionStart":
      // Nothing links the thread that /clear starts to the one before, and a guess could take another terminal's name.
      return payload.source === "compact" ? { kind: "compacted" } : undefined;
    case "Stop":
      return { kind: "turn-end" };
    case "Interrupt":
      return { kind: "turn-end", interrupted: true };
    default:
      return undefined;
  }
}

/** Codex drops a whole answer for one key that the event does not allow. */
export function answer(raw: unknown, handle: Handle, meta?: Fields): object | undefined {
  const payload = record(raw);
  const caller = callerOf(payload.session_id, meta?.threadId, text(payload.cwd), text(payload.transcript_path));
  const event = caller && decode(payload, caller.cwd);
  if (!event) return undefined;
  const path = text(payload.transcript_path);
  const reply = joiningForks(handle, () => (path && event.kind === "prompt" ? forkedFrom(path) : undefined))(
    caller,
    event,
  );
  return hookAnswer(text(payload.hook_event_name), event.kind === "turn-end" ? { notice: reply.notice } : reply);
}
