import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { SERVER_NODE_OPTION } from "../src/install/launcher.ts";
import { BIN } from "../test/support/sandbox.ts";
import { Rpc, stop } from "./rpc.ts";
import type { Site } from "./site.ts";

type Where = Pick<Site, "box" | "cwd">;

/** Long enough for a server to index a store while idle. */
export const idle = (size: number): Promise<void> => sleep(300 + size / 8);

/** Khala's server, called as Claude Code calls it. */
export class Hosted {
  readonly rpc: Rpc;
  readonly #cwd: string;
  #id = randomUUID();
  #stamp: object | undefined;

  static async start({ box, cwd }: Where): Promise<Hosted> {
    // As the launcher starts it.
    const child = spawn(process.execPath, [SERVER_NODE_OPTION, BIN, "mcp", "--host", "claude"], { cwd, env: box.env });
    return new Hosted(await Rpc.connect(child), cwd);
  }

  private constructor(rpc: Rpc, cwd: string) {
    this.rpc = rpc;
    this.#cwd = cwd;
  }

  hook(event: string, fields: object = {}): Promise<string> {
    return this.rpc.call("hook", { hook_event_name: event, session_id: this.#id, cwd: this.#cwd, ...fields });
  }

  command(words: string): Promise<string> {
    return this.hook("UserPromptExpansion", { command_name: "khala:khala", command_args: words });
  }

  afterTool(name: string, path: string): Promise<string> {
    return this.#afterCall(name, { file_path: join(this.#cwd, path) }, "1\ttext");
  }

  beforeShell(command: string): Promise<string> {
    return this.hook("PreToolUse", { tool_name: "Bash", command });
  }

  afterShell(command: string, output: string): Promise<string> {
    return this.#afterCall("Bash", { command }, output);
  }

  #afterCall(tool_name: string, tool_input: object, tool_response: string): Promise<string> {
    return this.hook("PostToolBatch", { tool_calls: JSON.stringify([{ tool_name, tool_input, tool_response }]) });
  }

  /** The hook that comes before one of Khala's tools. It answers with the arguments that name the caller. */
  async approve(): Promise<object> {
    const answer = await this.hook("PreToolUse", { tool_name: "mcp__plugin_khala_k__share", tool_input: "{}" });
    return JSON.parse(answer).hookSpecificOutput.updatedInput;
  }

  async tool(name: string, input: object): Promise<string> {
    this.#stamp ??= await this.approve();
    return this.rpc.call(name, { ...input, ...this.#stamp });
  }

  /** The first half of `/clear`, after which the conversation has a new id. */
  async clear(): Promise<void> {
    await this.hook("SessionEnd", { reason: "clear" });
    [this.#id, this.#stamp] = [randomUUID(), undefined];
  }
}

export async function withServer(where: Where, use: (server: Hosted) => Promise<void>): Promise<void> {
  const server = await Hosted.start(where);
  try {
    await use(server);
    await server.command("leave");
  } finally {
    await stop(server.rpc.child);
  }
}
