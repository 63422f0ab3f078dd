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
  return `${inline(name, 80)} (${branch ? `branch ${inline(branch, 60)}; ` : ""}task: ${quoted(task, 120)})`;
}
