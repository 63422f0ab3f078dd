import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";

/** What a model can do, in no client's terms. Paths are absolute. */
export type Action =
  | { say: string }
  | { shell: string }
  | { read: string }
  | { edit: string; from: string; to: string }
  | { khala: string; input: object }
  | { delegate: string }
  /** A tool by the client's own name for it. */
  | { tool: string; input: object };

/** A function runs when its request arrives, so a sibling can act in mid-turn. With no action it ends the turn. */
export type Step = Action | ((request: ModelRequest) => Action | undefined | Promise<Action | undefined>);

// biome-ignore lint/suspicious/noExplicitAny: each client's wire format is read as it comes
export type Body = any;

export interface ModelRequest {
  body: Body;
  /** Every string in the request, unescaped. */
  text: string;
  /** The part of `text` that follows the model's last message. */
  added: string;
  /** When it arrived, by `performance.now()`. */
  at: number;
}

export interface Script {
  steps?: Step[];
  /** For the conversation that `{ delegate: SUBAGENT_TASK }` starts. */
  subagent?: Step[];
}

export const SUBAGENT_TASK = "Carry out the delegated errand";

/** One model API. */
export interface Dialect {
  /** Titles, summaries and token counts are answered with plain text, and use up no step. */
  isAside(body: Body, url: string): boolean;
  /** That text, where the client will not take just any. */
  aside?: string;
  /** The messages that follow the model's last one. */
  latest(body: Body): unknown;
  isSubagent(body: Body): boolean;
  respond(response: ServerResponse, action: Action, request: { body: Body; url: string; id: string }): void;
}

export function strings(value: unknown): string {
  if (typeof value === "string") return value;
  return typeof value === "object" && value ? Object.values(value).map(strings).filter(Boolean).join("\n") : "";
}

export function sendEvents(response: ServerResponse, events: (Record<string, unknown> | string)[]) {
  response.writeHead(200, { "content-type": "text/event-stream" });
  for (const event of events) {
    if (typeof event === "string") response.write(`data: ${event}\n\n`);
    else response.write(`${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`);
  }
  response.end();
}

/** One turn's script, and the requests that it has answered so far. */
class Play {
  readonly requests: ModelRequest[] = [];
  readonly subagentRequests: ModelRequest[] = [];
  readonly script: Script;
  /** What the model says once its steps are used up. */
  readonly closing: string;

  constructor(script: Script, closing: string) {
    this.script = script;
    this.closing = closing;
  }

  async next(request: ModelRequest, subagent: boolean): Promise<Action> {
    const index = (subagent ? this.subagentRequests : this.requests).push(request) - 1;
    const step = (subagent ? this.script.subagent : this.script.steps)?.[index];
    const action = typeof step === "function" ? await step(request) : step;
    return action ?? { say: subagent ? "Errand done" : this.closing };
  }
}

/** A model on loopback that follows a script and keeps every request as it came. */
export class ScriptedModel {
  private readonly server = createServer((request, response) => {
    this.serve(request, response).catch((error) => {
      this.failure ??= error;
      response.writeHead(400).end("{}");
    });
  });
  private readonly dialect: Dialect;
  private current = new Play({}, "Idle");
  private count = 0;
  /** The first error that a step threw. */
  failure: unknown;

  constructor(dialect: Dialect) {
    this.dialect = dialect;
  }

  async listen() {
    await once(this.server.listen(0, "127.0.0.1"), "listening");
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  play(script: Script) {
    this.current = new Play(script, `Finished-${++this.count}-turn`);
    return this.current;
  }

  close() {
    this.server.close();
    this.server.closeAllConnections();
  }

  private async serve(request: IncomingMessage, response: ServerResponse) {
    if (request.method !== "POST") return void response.writeHead(404).end("{}");
    const { dialect } = this;
    const at = performance.now();
    const body = await json(request);
    const url = request.url ?? "";
    const action = dialect.isAside(body, url)
      ? { say: dialect.aside ?? "A summary" }
      : await this.current.next(
          { body, text: strings(body), added: strings(dialect.latest(body)), at },
          dialect.isSubagent(body),
        );
    dialect.respond(response, action, { body, url, id: `call_${++this.count}` });
  }
}
