import { inline, quoted } from "../text/quote.ts";

/** Another session, as a warning names it. */
export interface Other {
  readonly name: string;
  readonly task: string;
  readonly branch?: string | null;
}

/** One message, as the model and as the user get it. */
export interface Words {
  readonly context: string;
  readonly notice: string;
}

export function who({ name, task, branch }: Other): string {
  const facts = [branch && `branch ${inline(branch, 60)}`, task && `task: ${quoted(task, 120)}`].filter(Boolean);
  return facts.length > 0 ? `${inline(name, 80)} (${facts.join("; ")})` : inline(name, 80);
}
