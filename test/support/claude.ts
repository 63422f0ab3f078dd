// Drives the real Claude Code against a scripted model. It imports no test runner, so benchmarks can use it too.
import { type ChildProcessWithoutNullStreams, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { ClaudeModel, call, type Step } from "./claude-model.ts";
import { ROOT, type Sandbox } from "./sandbox.ts";

export { call, type ModelRequest, type Step, say } from "./claude-model.ts";

const PACKAGE = `@anthropic-ai/claude-code-${process.platform}-${process.arch}`;
export const CLAUDE = join(ROOT, "test/clients/node_modules", PACKAGE, "claude");
const KEY = "sk-ant-dummy-key-for-the-local-mock";
const QUIET = {
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: "1",
};

/** The model's call of one of Khala's tools. */
export const khalaTool = (name: string, input: object) => call(`mcp__plugin_khala_k__${name}`, input);

export interface ClaudeOptions {
  /** Further arguments, such as `--continue` or `--allowedTools Bash`. */
  args?: string[];
  /** `manual` unless given: whatever needs approval is refused when headless. */
  mode?: string;
  env?: Record<string, string>;
  /** The absolute path for tmux's socket, for a client that runs tmux itself. */
  socket?: string;
}

/** Runs a subcommand that needs no model, such as `plugin validate`. */
export function claudeCommand(box: Sandbox, ...args: string[]) {
  return execFileSync(CLAUDE, args, { cwd: box.dir, env: { ...box.env, ...QUIET }, encoding: "utf8" });
}

/** Answers the first-run questions, and returns the arguments and environment that point the client at `url`. */
export function prepare(box: Sandbox, cwd: string, url: string, options: ClaudeOptions) {
  const file = join(options.env?.CLAUDE_CONFIG_DIR ?? box.env.HOME, ".claude.json");
  if (!existsSync(file) || !JSON.parse(readFileSync(file, "utf8")).hasCompletedOnboarding) {
    const trusted = [box.dir, cwd].map((folder) => [folder, { hasTrustDialogAccepted: true }]);
    const approval = { customApiKeyResponses: { approved: [KEY.slice(-20)], rejected: [] } };
    const onboarded = { hasCompletedOnboarding: true, theme: "dark", projects: Object.fromEntries(trusted) };
    writeFileSync(file, JSON.stringify({ ...onboarded, ...approval }));
  }
  return {
    args: ["--permission-mode", options.mode ?? "manual", ...(options.args ?? [])],
    env: { ...box.env, ...QUIET, ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: KEY, ...options.env },
  };
}

async function until<T>(look: () => T, complaint: () => string) {
  for (const deadline = Date.now() + 90_000; Date.now() < deadline; await sleep(40)) {
    const found = look();
    if (found) return found;
  }
  throw new Error(complaint());
}

/** One headless process that takes any number of turns. The caller closes it. */
export class ClaudeSession {
  readonly model: ClaudeModel;
  readonly process: ChildProcessWithoutNullStreams;
  /** Every message of the client's output stream. */
  // biome-ignore lint/suspicious/noExplicitAny: the client's own JSON.
  readonly events: any[] = [];
  stderr = "";

  static async start(box: Sandbox, cwd: string, options: ClaudeOptions = {}) {
    return new ClaudeSession(box, cwd, await ClaudeModel.start(), options);
  }

  private constructor(box: Sandbox, cwd: string, model: ClaudeModel, options: ClaudeOptions) {
    const { args, env } = prepare(box, cwd, model.url, options);
    const stream = ["--input-format", "stream-json", "--output-format", "stream-json", "--include-hook-events"];
    this.model = model;
    this.process = spawn(CLAUDE, ["-p", "--verbose", ...stream, ...args], { cwd, env });
    this.process.stderr.on("data", (data) => {
      this.stderr += data;
    });
    createInterface(this.process.stdout).on("line", (line) => this.events.push(JSON.parse(line)));
  }

  get id(): string {
    return this.events.findLast((event) => event.session_id)?.session_id;
  }

  get #ended() {
    return this.process.exitCode !== null || this.process.signalCode !== null;
  }

  /** Sends a prompt, has the model answer with `steps` and then "done", and returns the requests of that turn. */
  async turn(prompt: string, ...steps: Step[]) {
    const [firstRequest, firstEvent] = [this.model.requests.length, this.events.length];
    this.model.script.splice(0, Infinity, ...steps);
    this.process.stdin.write(`${JSON.stringify({ type: "user", message: { role: "user", content: prompt } })}\n`);
    const complaint = () => `Claude Code did not finish "${prompt}": ${this.stderr}`;
    await until(() => this.#ended || this.events.slice(firstEvent).some((event) => event.type === "result"), complaint);
    if (this.#ended) throw new Error(complaint());
    if (this.model.failure) throw this.model.failure;
    return this.model.requests.slice(firstRequest);
  }

  async close() {
    this.process.stdin.end();
    const timer = setTimeout(() => this.process.kill("SIGKILL"), 20_000);
    if (!this.#ended) await once(this.process, "exit");
    clearTimeout(timer);
    this.model.close();
  }
}

let terminals = 0;

/** The interactive client, in a tmux server of its own. The caller closes it. */
export class ClaudeTerminal {
  readonly model: ClaudeModel;
  readonly #tmux: (...args: string[]) => string;

  static async start(box: Sandbox, cwd: string, options: ClaudeOptions = {}) {
    const terminal = new ClaudeTerminal(box, cwd, await ClaudeModel.start(), options);
    await terminal.waitFor("❯").catch(async (error) => {
      await terminal.close();
      throw error;
    });
    return terminal;
  }

  private constructor(box: Sandbox, cwd: string, model: ClaudeModel, options: ClaudeOptions) {
    const { args, env } = prepare(box, cwd, model.url, options);
    // Relative, because a socket's whole path may not be much longer than 100 bytes.
    const socket = options.socket ?? `./tmux-${++terminals}`;
    this.model = model;
    this.#tmux = (...words) =>
      execFileSync("tmux", ["-u", "-S", socket, ...words], { cwd: box.dir, env, encoding: "utf8", stdio: "pipe" });
    this.#tmux("new-session", "-d", "-x", "160", "-y", "120", "-c", cwd, "env", CLAUDE, ...args);
  }

  screen() {
    return this.#tmux("capture-pane", "-p");
  }

  async waitFor(text: string) {
    const complaint = () => `"${text}" is not on the screen:\n${this.screen()}`;
    await until(() => this.screen().includes(text), complaint);
    return this.screen();
  }

  /** Types a line and presses Enter. */
  async type(line: string) {
    this.#tmux("send-keys", "-l", line);
    await this.waitFor(line);
    // An Enter that follows at once is taken for part of a paste.
    await sleep(400);
    this.#tmux("send-keys", "Enter");
  }

  /** Presses keys by tmux's names for them, such as `Escape` or `C-u`. */
  press(...keys: string[]) {
    this.#tmux("send-keys", ...keys);
  }

  /** Sends a prompt, and presses Esc once its request has arrived and before the model's first token. */
  async interrupt(prompt: string) {
    const first = this.model.requests.length;
    this.model.script.splice(0, Infinity, () => new Promise(() => {}));
    await this.type(prompt);
    await until(
      () => this.model.requests.length > first,
      () => `"${prompt}" made no request`,
    );
    await this.waitFor("esc to interrupt");
    this.press("Escape");
    await until(
      () => !this.screen().includes("esc to interrupt"),
      () => `Esc did nothing:\n${this.screen()}`,
    );
    // The client puts the prompt back into the input box.
    this.press("C-u");
    return this.model.requests[first];
  }

  /** Takes back the last turn with /rewind. */
  async rewind() {
    await this.type("/rewind");
    await this.waitFor("(current)");
    this.press("Up");
    await sleep(400);
    this.press("Enter");
    await this.waitFor("Restore conversation");
    await sleep(400);
    this.press("Enter");
    await until(
      () => !this.screen().includes("Restore conversation"),
      () => `The rewind is stuck:\n${this.screen()}`,
    );
    this.press("C-u");
  }

  /** As `ClaudeSession.turn`. */
  async turn(prompt: string, ...steps: Step[]) {
    const first = this.model.requests.length;
    const last = `End of the turn from request ${first}.`;
    this.model.script.splice(0, Infinity, ...steps, { type: "text", text: last });
    await this.type(prompt);
    await this.waitFor(last);
    if (this.model.failure) throw this.model.failure;
    return this.model.requests.slice(first);
  }

  /** None once the client has exited, since tmux ends with it. */
  #panes() {
    try {
      return this.#tmux("list-panes", "-a", "-F", "#{pane_pid}").trim().split("\n").map(Number);
    } catch {
      return [];
    }
  }

  async close() {
    // The client writes to its HOME as it exits, so it must be gone before the sandbox is removed.
    for (const pid of this.#panes()) process.kill(pid, "SIGKILL");
    this.model.close();
  }
}
