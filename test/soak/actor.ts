import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { markProcess } from "../../src/store/process.ts";
import { BIN } from "../support/sandbox.ts";

// The shell stands for the host. It names its server's process, and lives until it is killed.
const HOST = 'exec 3<&0; "$0" "$1" mcp --host claude <&3 & echo $! >&2; wait';

/** A session with a real server, and what its model has come to believe from the text that it was given. */
export class Actor {
  /** How often each insight came outside a briefing. */
  asNews = new Map();
  received = new Set();
  believed = new Set();
  /** Insights that others shared after it joined. */
  owed = new Set();
  servers = [];
  isAlive = false;
  #calls = 0;
  #waiting = new Map();
  #host;

  constructor(box, cwd, name) {
    Object.assign(this, { box, cwd, name, id: `${name}-0` });
  }

  async start() {
    this.#host = spawn("sh", ["-c", HOST, process.execPath, BIN], { cwd: this.cwd, env: this.box.env });
    this.servers.push(markProcess(Number(String((await once(this.#host.stderr, "data"))[0]))));
    createInterface({ input: this.#host.stdout }).on("line", (line) => {
      const { id, result, error } = JSON.parse(line);
      this.#waiting.get(id)?.(result ?? error);
    });
    const clientInfo = { name: "soak", version: "1" };
    await this.#request("initialize", { protocolVersion: "2025-06-18", capabilities: {}, clientInfo });
    this.isAlive = true;
  }

  /** With `serverToo`, the server gets no chance to say goodbye. */
  async kill({ serverToo = false } = {}) {
    if (!this.isAlive) return;
    this.isAlive = false;
    const exited = once(this.#host, "exit");
    if (serverToo) process.kill(this.servers.at(-1).pid, "SIGKILL");
    this.#host.kill("SIGKILL");
    await exited;
  }

  async hook(event, fields = {}) {
    const payload = { hook_event_name: event, session_id: this.id, cwd: this.cwd, ...fields };
    const { text } = await this.#tool("hook", payload);
    return this.#read(JSON.parse(text || "{}").hookSpecificOutput?.additionalContext ?? "");
  }

  step() {
    return this.hook("PostToolBatch", { tool_calls: "[]" });
  }

  /** The model has answered all that it was given. Without this sign, the last delivery would rightly come again. */
  endTurn() {
    return this.hook("Stop");
  }

  async clear() {
    await this.hook("SessionEnd", { reason: "clear" });
    this.id += "+";
    this.believed.clear();
    await this.hook("SessionStart", { source: "clear" });
  }

  /** The answer's first line, or undefined if the call was refused. */
  async share(input) {
    const stamped = await this.#tool("hook", {
      hook_event_name: "PreToolUse",
      session_id: this.id,
      cwd: this.cwd,
      tool_name: "mcp__plugin_khala_k__share",
      tool_input: JSON.stringify(input),
    });
    const { text, isError } = await this.#tool("share", JSON.parse(stamped.text).hookSpecificOutput.updatedInput);
    if (isError && !/was already (replaced|retracted)/.test(text)) throw new Error(text);
    const id = text.match(/^Insight (\w+) recorded/)?.[1];
    if (id) this.believed.add(id);
    if (!isError) this.believed.delete(input.replaces ?? input.retracts);
    this.#read(text);
    return isError ? undefined : { id };
  }

  #read(text) {
    const isBriefing = text.includes("This session is");
    for (const [, id] of text.matchAll(/^\[(\w{8})\] .*\n> /gm)) {
      if (!isBriefing) this.asNews.set(id, (this.asNews.get(id) ?? 0) + 1 + Number(this.received.has(id)));
      this.received.add(id);
    }
    for (const [, id] of text.matchAll(/^\[(\w{8})\] /gm)) this.believed.add(id);
    for (const [, id] of text.matchAll(/^Correction: \[(\w{8})\]/gm)) this.believed.delete(id);
    return text;
  }

  async #tool(name, input) {
    const { content, isError } = await this.#request("tools/call", { name, arguments: input });
    return { text: content[0].text, isError };
  }

  #request(method, params) {
    const id = ++this.#calls;
    this.#host.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id, method, params })}\n`);
    return new Promise((resolve) => this.#waiting.set(id, resolve));
  }
}
