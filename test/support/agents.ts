import { appendFileSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { Hub } from "../../src/hub/hub.ts";
import { Khala } from "../../src/index.ts";
import { runTool, tools } from "../../src/tools/tools.ts";
import { sandbox } from "./fixture.ts";

/** An agent session as a host drives it: with one process for its life, or with a fresh one for each hook. */
export class Agent {
  caller;
  #hub;
  #isInTurn = false;

  constructor(cwd, id, { spawned = false, title = undefined } = {}) {
    this.caller = { host: "test", id, cwd, title, pid: process.pid };
    this.#hub = spawned ? undefined : new Hub({ longLived: true });
    onTestFinished(() => this.#hub?.close());
  }

  get hub() {
    return this.#hub ?? new Hub({ longLived: false });
  }

  send(event, agent = undefined) {
    if (event.kind === "end" && this.#isInTurn) this.send({ kind: "turn-end" });
    if (event.kind === "turn-end") this.#isInTurn = false;
    return this.hub.handle({ ...this.caller, agent }, event);
  }

  command(args) {
    return this.#startTurn({ kind: "command", args });
  }

  prompt(text = "go on") {
    return this.#startTurn({ kind: "prompt", text });
  }

  /** A host ends each turn before the next. `send` starts one without that, as after Esc. */
  #startTurn(event) {
    if (this.#isInTurn) this.send({ kind: "turn-end" });
    this.#isInTurn = true;
    return this.send(event);
  }

  step(use = {}, agent = undefined) {
    return this.send({ kind: "after-tools", read: [], edited: [], commands: [], ...use }, agent);
  }

  tool(name, input, agent = undefined) {
    const tool = tools.find((each) => each.name === name);
    return runTool(this.hub, { ...this.caller, agent }, tool, input);
  }

  clear(id) {
    this.send({ kind: "end", cleared: true });
    this.caller = { ...this.caller, id };
    return this.send({ kind: "cleared" });
  }
}

export const PROCESS_KINDS = [
  { kind: "a long-lived server", spawned: false },
  { kind: "spawned hooks", spawned: true },
];

export function project(files = undefined) {
  const box = sandbox();
  const root = box.repo("project", files);
  const khala = new Khala(root);
  let count = 0;
  return {
    box,
    root,
    khala,
    share: (title, body = "Some detail.", more = {}) => khala.as("db").share({ title, body, ...more }),
    agent(args, options = {}) {
      const agent = new Agent(options.cwd ?? root, `id-${count++}`, options);
      // `ui` is a command word too.
      const joined = args === undefined ? undefined : agent.command(args.replace(/^(?=ui\b)/, "join "));
      return Object.assign(agent, { joined });
    },
    byHand(text, file = "insights.md") {
      mkdirSync(join(root, ".khala"), { recursive: true });
      appendFileSync(join(root, ".khala", file), text);
    },
    stored: (file) => readFileSync(join(root, ".khala", file), "utf8"),
    messages: () => khala.stream({ all: true }).stream.map(({ s, m }) => `${s}: ${m}`),
  };
}

/** Insights on subjects of their own, so that none matches another's words. */
export function filler(count, from = 0) {
  const block = (n) =>
    `### [09:00] old — Topic${n}x is settled\n\n${`Detail${n}x stands as it was. `.repeat(6)}\n\n---\n`;
  return Array.from({ length: count }, (_, n) => block(from + n)).join("");
}

export function occurrences(text, part) {
  return (text ?? "").split(part).length - 1;
}
