/** The part of OpenCode 2's plugin API that Khala uses. Its own types come in a package that a plugin would have to load. */
export interface Context {
  readonly location: { readonly directory: string };
  readonly command: { transform(edit: (commands: { add(command: Command): void }) => void): Promise<unknown> };
  readonly event: { subscribe(options: { signal: AbortSignal }): AsyncIterable<{ type: string; data?: unknown }> };
  readonly session: {
    get(request: InSession): Promise<{ parentID?: string; fork?: InSession; location: { directory: string } }>;
    /** The messages since the last compaction. */
    context(request: InSession): Promise<unknown[]>;
    prompt(request: InSession & Prompt & { delivery: string }): Promise<unknown>;
    /** Adds a message for the model's next request. The user sees only its `description`. */
    synthetic(request: InSession & { text: string; description?: string | undefined; resume: false }): Promise<unknown>;
    hook(name: "prompt", hook: (event: InSession & { prompt: Prompt }) => Promise<void>): Promise<unknown>;
  };
  readonly tool: {
    transform(edit: (tools: { add(tool: PluginTool): void }) => void): Promise<unknown>;
    /** One that throws before a call fails it. */
    hook(name: "execute.before" | "execute.after", hook: (call: ToolCall) => Promise<void>): Promise<unknown>;
  };
}

interface InSession {
  readonly sessionID: string;
}

interface Prompt {
  readonly text: string;
}

interface Command {
  readonly name: string;
  readonly description: string;
  execute(input: InSession & { prompt: Prompt; delivery: string }): Promise<void>;
}

interface PluginTool {
  readonly name: string;
  readonly description: string;
  readonly input: object;
  /** With `codemode` the model reaches a tool only from a script. */
  readonly options: { readonly codemode: boolean };
  execute(input: unknown, context: InSession): Promise<{ content: string }>;
}

interface ToolCall extends InSession {
  readonly tool: string;
  readonly input: unknown;
  /** After a call that succeeded. */
  readonly result?: { readonly output?: unknown };
}
