import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";

export type Block = { type: "text"; text: string } | { type: "tool_use"; name: string; input: object };
/** One answer of the model. A function runs while the client waits, so a sibling can act in mid-turn. */
export type Step = Block | Block[] | ((request: ModelRequest) => Block | Block[] | Promise<Block | Block[]>);

export interface ModelRequest {
  // biome-ignore lint/suspicious/noExplicitAny: the wire body, as the client sent it.
  body: any;
  /** The text that this request adds to the conversation: all that follows the model's last message. */
  added: string;
  /** The text of the whole conversation. */
  all: string;
  /** When it arrived and when it was answered, by `performance.now()`. */
  at: number;
  answeredAt?: number;
}

export const say = (text: string): Block => ({ type: "text", text });
export const call = (name: string, input: object): Block => ({ type: "tool_use", name, input });

function textOf(content: unknown): string {
  if (typeof content === "string") return content;
  if (!Array.isArray(content)) return "";
  return content.map((part) => part.text ?? textOf(part.content)).join("\n");
}

let serial = 0;

/** A scripted stand-in for the Messages API, on loopback. Past the end of its script it says "done". */
export class ClaudeModel {
  readonly requests: ModelRequest[] = [];
  readonly script: Step[] = [];
  /** What a step threw, such as a failed assertion. */
  failure: unknown;
  url = "";
  readonly #server = createServer((request, response) => this.#serve(request, response).catch(() => response.end()));

  static async start() {
    const model = new ClaudeModel();
    await once(model.#server.listen(0, "127.0.0.1"), "listening");
    model.url = `http://127.0.0.1:${(model.#server.address() as AddressInfo).port}`;
    return model;
  }

  close() {
    this.#server.close();
    this.#server.closeAllConnections();
  }

  async #serve(request: IncomingMessage, response: ServerResponse) {
    const at = performance.now();
    const path = request.url?.split("?")[0];
    if (!path?.startsWith("/v1/messages")) return response.writeHead(404).end("{}");
    const body: ModelRequest["body"] = await json(request);
    if (path.endsWith("count_tokens")) {
      return response.end(JSON.stringify({ input_tokens: Math.ceil(JSON.stringify(body.messages).length / 4) }));
    }
    // Titles and the like come without tools, and are no part of the conversation.
    if (!body.tools?.length) return send(response, body, [say("ok")]);

    const spoke = body.messages.findLastIndex((message: { role: string }) => message.role === "assistant");
    const seen: ModelRequest = { body, at, added: textOf(body.messages.slice(spoke + 1)), all: textOf(body.messages) };
    this.requests.push(seen);
    const step = this.script.shift() ?? say("done");
    let blocks: Block[] = [say("failed")];
    try {
      blocks = [typeof step === "function" ? await step(seen) : step].flat();
    } catch (error) {
      this.failure ??= error;
    }
    send(response, body, blocks);
    seen.answeredAt = performance.now();
  }
}

export function send(response: ServerResponse, body: { model: string; stream?: boolean }, blocks: Block[]) {
  const content = blocks.map((block) => (block.type === "text" ? block : { ...block, id: `toolu_${++serial}` }));
  const stop_reason = blocks.some((block) => block.type === "tool_use") ? "tool_use" : "end_turn";
  const usage = { input_tokens: 100, output_tokens: 10 };
  const message = { id: `msg_${++serial}`, type: "message", role: "assistant", model: body.model, usage };
  response.writeHead(200, { "content-type": body.stream ? "text/event-stream" : "application/json" });
  if (!body.stream) return response.end(JSON.stringify({ ...message, content, stop_reason }));

  const events: [string, object][] = [["message_start", { message: { ...message, content: [], stop_reason: null } }]];
  for (const [index, block] of content.entries()) {
    const [empty, delta] =
      block.type === "text"
        ? [{ text: "" }, { type: "text_delta", text: block.text }]
        : [{ input: {} }, { type: "input_json_delta", partial_json: JSON.stringify(block.input) }];
    events.push(["content_block_start", { index, content_block: { ...block, ...empty } }]);
    events.push(["content_block_delta", { index, delta }], ["content_block_stop", { index }]);
  }
  events.push(["message_delta", { delta: { stop_reason }, usage }], ["message_stop", {}]);
  response.end(events.map(([type, data]) => `event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`).join(""));
}
