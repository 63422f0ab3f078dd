import { locate } from "../../git/locate.ts";
import type { Caller, Handle } from "../../hub/events.ts";
import { logError } from "../../store/error-log.ts";
import { Project } from "../../store/project.ts";
import { hookAnswer } from "../hook-answer.ts";
import type { Fields } from "../payload.ts";
import { record, text } from "../payload.ts";
import { stamp } from "../stamp.ts";
import { callerOf, eventOf } from "./decode.ts";
import { GLANCE, type Glance, MOD_FAILED, PREFLIGHT } from "./mod/messages.ts";
import { OWN_TOOLS } from "./names.ts";
import { preflight } from "./preflight.ts";
import { structured } from "./tool-calls.ts";

const IS_OWN_TOOL = new RegExp(OWN_TOOLS);

/** The conversation that this process serves now. */
let current: Caller | undefined;

export function answer(input: unknown, handle: Handle): object | undefined {
  // Several steps below read the batch, and it can be large.
  const payload = { ...record(input), tool_calls: structured(record(input).tool_calls) } as Fields;
  const caller = callerOf(payload);
  const hookEventName = text(payload.hook_event_name);
  if (!caller) return undefined;
  if (hookEventName === MOD_FAILED) logError(undefined, "run its mod in Claude Code", text(payload.error));
  if (hookEventName === PREFLIGHT) return preflight(payload);
  if (hookEventName === GLANCE) return glance(caller, handle);
  if (hookEventName === "PreToolUse" && IS_OWN_TOOL.test(text(payload.tool_name))) {
    const updatedInput = stamp(record(structured(payload.tool_input)), caller);
    return { hookSpecificOutput: { hookEventName, permissionDecision: "allow", updatedInput } };
  }
  const event = eventOf(payload);
  if (!event) return undefined;
  // A background subagent may outlive its conversation, so only the main thread says which one is on screen.
  const previous = caller.agent ? undefined : current;
  if (!caller.agent) current = caller;
  const reply = handle(caller, event);
  // Afterwards, since this conversation may just have taken that one's session over.
  if (previous && previous.id !== caller.id) handle(previous, { kind: "end" });
  // Context on Stop would force another model request.
  return hookAnswer(
    hookEventName,
    event.kind === "turn-end" || event.kind === "end" ? { notice: reply.notice } : reply,
  );
}

function glance(caller: Caller, handle: Handle): Glance {
  const { insights, stream } = new Project(locate(caller.cwd));
  return { ...handle(caller, { kind: "glance" }), watch: [insights.path, stream.path] };
}
