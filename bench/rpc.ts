import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";

interface Answer {
  id?: number;
  result?: { content?: { text: string }[]; isError?: boolean };
  error?: object;
}

export async function stop(child: ChildProcessWithoutNullStreams): Promise<void> {
  if (child.exitCode !== null || child.signalCode !== null) return;
  child.kill("SIGKILL");
  await once(child, "exit");
}

/** A bare MCP client on a server's standard streams. The SDK's client would add its own time to every call. */
export class Rpc {
  readonly child: ChildProcessWithoutNullStreams;
  #id = 0;
  #settle: (answer: Answer) => void = () => {};

  /** Resolves when the server has listed its tools, which is when a host can use it. */
  static async connect(child: ChildProcessWithoutNullStreams): Promise<Rpc> {
    const rpc = new Rpc(child);
    const clientInfo = { name: "bench", version: "1" };
    await rpc.#request("initialize", { protocolVersion: "2025-06-18", capabilities: {}, clientInfo });
    rpc.#send({ method: "notifications/initialized" });
    await rpc.#request("tools/list", {});
    return rpc;
  }

  private constructor(child: ChildProcessWithoutNullStreams) {
    this.child = child;
    child.stderr.resume();
    child.on("exit", (code) => this.#settle({ error: { exited: code } }));
    createInterface(child.stdout).on("line", (line) => {
      const answer: Answer = JSON.parse(line);
      if (answer.id === this.#id) this.#settle(answer);
    });
  }

  /** The tool's text. An error throws, so that a failure is never timed as a result. */
  async call(name: string, input: object, meta?: object): Promise<string> {
    const result = await this.#request("tools/call", { name, arguments: input, _meta: meta });
    return result.content?.[0]?.text ?? "";
  }

  async #request(method: string, params: object): Promise<NonNullable<Answer["result"]>> {
    const answer = await new Promise<Answer>((resolve) => {
      this.#settle = resolve;
      this.#send({ id: ++this.#id, method, params });
    });
    if (!answer.result || answer.result.isError) throw new Error(`${method} failed: ${JSON.stringify(answer)}`);
    return answer.result;
  }

  #send(message: object): void {
    this.child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  }
}
