import { join } from "node:path";
import { COMMAND_PREFIX, SHELL_TOOL } from "../src/hosts/gemini/names.ts";

/** One session's hooks, as Gemini CLI words them. `send` answers each. */
export class GeminiHooks {
  readonly #id: string;
  readonly #cwd: string;
  readonly #send: (payload: { cwd: string }) => string;

  constructor(id: string, cwd: string, send: (payload: { cwd: string }) => string) {
    this.#id = id;
    this.#cwd = cwd;
    this.#send = send;
  }

  event(name: string, fields: object = {}): string {
    const payload = { hook_event_name: name, session_id: this.#id, cwd: this.#cwd, ...fields };
    return this.#send(payload);
  }

  prompt(prompt: string): string {
    return this.event("BeforeAgent", { prompt });
  }

  /** `/khala WORDS` */
  command(words: string): string {
    return this.prompt(`${COMMAND_PREFIX} ${words}`);
  }

  afterRead(path: string): string {
    return this.#onFile("AfterTool", "read_file", path);
  }

  beforeEdit(path: string): string {
    return this.#onFile("BeforeTool", "replace", path);
  }

  afterEdit(path: string): string {
    return this.#onFile("AfterTool", "replace", path);
  }

  beforeShell(command: string): string {
    return this.event("BeforeTool", { tool_name: SHELL_TOOL, tool_input: { command } });
  }

  afterShell(command: string, llmContent: string): string {
    return this.event("AfterTool", { tool_name: SHELL_TOOL, tool_input: { command }, tool_response: { llmContent } });
  }

  #onFile(event: string, tool_name: string, path: string): string {
    return this.event(event, { tool_name, tool_input: { file_path: join(this.#cwd, path) }, tool_response: {} });
  }
}
