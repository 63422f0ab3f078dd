import type { Reply } from "../hub/events.ts";

/** The form of answer that several hosts share. An empty reply is no answer. */
export function hookAnswer(hookEventName: string, { context, notice, deny }: Reply): object | undefined {
  const forModel = deny
    ? { permissionDecision: "deny", permissionDecisionReason: deny }
    : context && { additionalContext: context };
  if (!forModel && !notice) return undefined;
  return {
    ...(notice && { systemMessage: notice }),
    ...(forModel && { hookSpecificOutput: { hookEventName, ...forModel } }),
  };
}
