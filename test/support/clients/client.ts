import { spawn } from "node:child_process";
import { once } from "node:events";
import type { Sandbox } from "../sandbox.ts";
import type { Driver } from "./driver.ts";
import { type Script, ScriptedModel } from "./model.ts";
import { Terminal } from "./terminal.ts";

/** One real client in a sandbox, with a scripted model of its own. Whoever starts it calls `stop`. */
export class Client {
  readonly driver: Driver;
  readonly model: ScriptedModel;
  readonly box: Sandbox;
  readonly cwd: string;
  env: Record<string, string> = {};
  private readonly endings: (() => unknown)[] = [];

  private constructor(driver: Driver, box: Sandbox, cwd: string) {
    this.driver = driver;
    this.box = box;
    this.cwd = cwd;
    this.model = new ScriptedModel(driver.dialect);
  }

  static async start(driver: Driver, box: Sandbox, cwd: string) {
    const client = new Client(driver, box, cwd);
    client.env = { ...box.env, PWD: cwd, ...driver.prepare(box, { url: await client.model.listen(), cwd }) };
    return client;
  }

  /** Runs one headless turn to its end. */
  async run(prompt: string, script: Script & { resume?: boolean } = {}) {
    const play = this.model.play(script);
    const { status, output } = await this.background(this.driver.headless(prompt, { resume: script.resume ?? false }));
    if (this.model.failure) throw this.model.failure;
    if (status !== 0 || !output.includes(play.closing)) {
      throw new Error(`${this.driver.host} exited with ${status} after ${play.requests.length} requests:\n${output}`);
    }
    return { requests: play.requests, subagentRequests: play.subagentRequests, output };
  }

  /** Runs a command line in the client's environment, until it ends or `stop` ends it. */
  async background([program, ...args]: string[]) {
    // In a group of its own, since a client's launcher cannot pass SIGKILL on.
    const child = spawn(program, args, {
      cwd: this.cwd,
      env: this.env,
      stdio: ["ignore", "pipe", "pipe"],
      detached: true,
    });
    const closed = once(child, "close");
    this.endings.push(
      () => child.exitCode === null && !child.signalCode && process.kill(-child.pid, "SIGKILL") && closed,
    );
    let output = "";
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding("utf8").on("data", (text) => {
        output += text;
      });
    }
    const [status] = await closed;
    return { status, output };
  }

  /** Starts the client's own interface in tmux. */
  async open(tmux: string, start = this.driver.terminal.start, ready = this.driver.terminal.ready) {
    const terminal = new Terminal(tmux, this, start);
    this.endings.push(() => terminal.close());
    await terminal.shows(ready);
    return terminal;
  }

  async stop() {
    for (const end of this.endings.splice(0).reverse()) await end();
    this.model.close();
  }
}
