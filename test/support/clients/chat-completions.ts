import { type Action, type Body, type Dialect, SUBAGENT_TASK, sendEvents, strings } from "./model.ts";

export type ToolAction = Exclude<Action, { say: string }>;

/** OpenAI's Chat Completions API. `toolCall` gives the client's own tool and input for an action. */
export function chatCompletions(toolCall: (action: ToolAction) => [string, object]): Dialect {
  function delta(action: Action, id: string) {
    if ("say" in action) return { content: action.say };
    const [name, input] = toolCall(action);
    return { tool_calls: [{ index: 0, id, type: "function", function: { name, arguments: JSON.stringify(input) } }] };
  }
  return {
    isAside: (body) => !body.tools?.length,
    latest: ({ messages }) => messages.slice(messages.findLastIndex(({ role }: Body) => role === "assistant") + 1),
    isSubagent: ({ messages }) => strings(messages.filter(({ role }: Body) => role === "user")).includes(SUBAGENT_TASK),
    respond: (response, action, { id }) =>
      sendEvents(response, [
        { id, choices: [{ index: 0, delta: { role: "assistant", ...delta(action, id) } }] },
        { id, choices: [{ index: 0, delta: {}, finish_reason: "say" in action ? "stop" : "tool_calls" }] },
        "[DONE]",
      ]),
  };
}
