/** The part of OpenCode 1's plugin API that Khala uses. Its own types come in a package that a plugin would have to load. */
export interface PluginInput {
  readonly directory: string;
  readonly client: {
    readonly session: {
      get(request: { path: { id: string } }): Promise<{ data?: { parentID?: string; directory?: string } }>;
      messages(request: { path: { id: string } }): Promise<{ data?: unknown[] }>;
    };
    readonly tui: {
      showToast(request: { body: { message: string; variant: "info"; duration: number } }): Promise<unknown>;
    };
  };
}

export interface Part {
  id?: string;
  sessionID?: string;
  messageID?: string;
  type: string;
  text?: string;
  /** Sent to the model and kept in the history, but not shown. */
  synthetic?: boolean;
}

interface InSession {
  readonly sessionID: string;
}

interface ToolCall extends InSession {
  readonly tool: string;
}

export interface PluginTool {
  readonly description: string;
  readonly args: object;
  execute(input: Record<string, unknown>, context: InSession): Promise<string>;
}

/** A hook answers by changing its second argument. One that throws fails the user's prompt or the model's tool call. */
export interface Hooks {
  tool: Record<string, PluginTool>;
  config(config: { command?: Record<string, object> }): Promise<void>;
  event(input: { event: { type: string; properties?: unknown } }): Promise<void>;
  "command.execute.before"(
    input: InSession & { command: string; arguments: string },
    output: { parts: Part[] },
  ): Promise<void>;
  "chat.message"(input: InSession, output: { message: { id: string }; parts: Part[] }): Promise<void>;
  "tool.definition"(input: { toolID: string }, output: { jsonSchema?: object }): Promise<void>;
  "tool.execute.before"(input: ToolCall, output: { args: unknown }): Promise<void>;
  "tool.execute.after"(input: ToolCall & { args: unknown }, result: ToolResult | undefined): Promise<void>;
  "shell.env"(input: Partial<InSession>, output: { env: Record<string, string> }): Promise<void>;
}

/** OpenCode's own tools give `output`, and an MCP server's give `content`. */
interface ToolResult {
  output?: string;
  content?: object[];
  metadata?: unknown;
}
