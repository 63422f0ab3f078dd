import type { Reply } from "../session/events.ts";

/** The form that several hosts share for text to the model and a line to the user. An empty reply is no answer. */
export function contextAnswer(hookEventName: string, { context, notice }: Reply): object | undefined {
  if (!context && !notice) return undefined;
  return {
    ...(notice && { systemMessage: notice }),
    ...(context && { hookSpecificOutput: { hookEventName, additionalContext: context } }),
  };
}
