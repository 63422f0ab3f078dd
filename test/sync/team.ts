import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { BIN, Sandbox } from "../support/sandbox.ts";
import { end, NatsServer, until } from "./nats.ts";

/** A clone with a home of its own, unless it is given another machine's. */
export class Machine {
  readonly box: Sandbox;
  readonly root: string;
  readonly #team: Team;

  constructor(team: Team, box: Sandbox, root: string) {
    this.#team = team;
    this.box = box;
    this.root = root;
  }

  json(...args: string[]) {
    return this.box.json(this.root, ...args);
  }

  khala(...args: string[]) {
    return this.box.khala(this.root, args);
  }

  status() {
    return this.json("sync", "status");
  }

  /** Starts `khala sync run`, and waits until it is up to date with the server. */
  async run() {
    const child = this.start("sync", "run", "--json");
    await until(() => child.output.includes('"level"'));
    return child;
  }

  start(...args: string[]) {
    const child = Object.assign(this.box.start(this.root, args), { output: "" });
    for (const stream of [child.stdout, child.stderr]) {
      stream.on("data", (text) => {
        child.output += text;
      });
    }
    this.#team.children.push(child);
    return child;
  }

  /** Like `khala`, for when this process must go on serving meanwhile. */
  async finish(...args: string[]) {
    const child = this.start(...args);
    const [status] = await once(child, "close");
    return { status, output: child.output };
  }

  /** A live session: a real MCP server, joined through its `join` tool. */
  async session(name: string, task?: string) {
    const transport = new StdioClientTransport({
      command: process.execPath,
      args: [BIN, "mcp"],
      cwd: this.root,
      env: this.box.env,
    });
    const client = new Client({ name: "test", version: "1" });
    this.#team.clients.push(client);
    await client.connect(transport);
    const call = async (tool: string, input: Record<string, unknown>) =>
      ((await client.callTool({ name: tool, arguments: input })).content[0] as { text: string }).text;
    return {
      pid: transport.pid as number,
      briefing: await call("join", { name, task }),
      call,
      close: () => client.close(),
    };
  }

  path(file: string) {
    return join(this.root, ".khala", file);
  }

  read(file: string) {
    return existsSync(this.path(file)) ? readFileSync(this.path(file), "utf8") : "";
  }

  append(file: string, text: string) {
    mkdirSync(this.path(""), { recursive: true });
    appendFileSync(this.path(file), text);
  }

  /** Writes `count` insights and as many stream lines by hand, and returns their labels. */
  write(prefix: string, count: number) {
    const labels = Array.from({ length: count }, (_, index) => `note-${prefix}-${index}`);
    this.append("insights.md", labels.map((label) => `\n### [10:00] hand — ${label}\n\nIt holds.\n\n---\n`).join(""));
    this.append("stream.jsonl", labels.map((label) => `{"t":"2026-02-06T10:00","s":"hand","m":"${label}"}\n`).join(""));
    return labels;
  }

  /** The labels in a file's raw text, so that a duplicate shows even though readers would hide it. */
  labels(file: string) {
    return (this.read(file).match(/note-\w+-\d+/g) ?? []).sort();
  }
}

/** Servers and machines around one repository, all ended and removed by `close`. */
export class Team {
  readonly children: ChildProcess[] = [];
  readonly clients: Client[] = [];
  readonly box = new Sandbox();
  readonly origin = this.box.repo("origin", { "README.md": "A project\n", "src/auth.ts": "export {};\n" });
  readonly #program: string;
  readonly #boxes = [this.box];
  readonly #servers: NatsServer[] = [];
  #clones = 0;

  constructor(program: string) {
    this.#program = program;
  }

  async server(config = "", options?: { jetstream: boolean }) {
    const dir = this.box.folder(`nats-${this.#servers.length}`);
    const server = await NatsServer.start(this.#program, dir, config, options);
    this.#servers.push(server);
    return server;
  }

  async cluster() {
    const nodes = await NatsServer.cluster(this.#program, this.box.folder("cluster"));
    this.#servers.push(...nodes);
    await until(() => nodes.some((node) => /JetStream cluster (new )?metadata leader/.test(node.log)));
    return nodes;
  }

  machine(box = new Sandbox()) {
    this.#boxes.push(box);
    const root = join(box.dir, `clone 복제 ${this.#clones++}`);
    box.git(box.dir, "clone", "-q", this.origin, root);
    return new Machine(this, box, root);
  }

  /** Two machines that sync through a server, with no process syncing yet. */
  pair(url: string, ...options: string[]) {
    const [a, b] = [this.machine(), this.machine()];
    const { invite } = a.json("sync", "init", url, "--machine", "a", ...options);
    b.json("sync", "join", invite, "--machine", "b");
    return { a, b, invite: invite as string };
  }

  async close() {
    await Promise.all([...this.clients.map((client) => client.close()), ...this.children.map((child) => end(child))]);
    await Promise.all(this.#servers.map((server) => server.kill()));
    for (const box of this.#boxes) box.remove();
  }
}
