import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Script, ScriptedModel } from "./model.ts";

const PATIENCE = 90_000;
/** What the clients show while a turn runs, when they would queue or refuse a command. */
const BUSY = /esc (to )?(interrupt|cancel)|Executing Hook/;

interface Place {
  cwd: string;
  env: Record<string, string>;
  model: ScriptedModel;
}

function isRunning(pid: number) {
  const state = spawnSync("ps", ["-o", "stat=", "-p", `${pid}`], { encoding: "utf8" }).stdout?.trim();
  return Boolean(state) && !state.startsWith("Z");
}

/** A client's interface, in a tmux server of its own. */
export class Terminal {
  // Not in the sandbox, whose path may be too long for a socket.
  private readonly folder = mkdtempSync(join(tmpdir(), "khala-tmux-"));
  private readonly program: string;
  private readonly place: Place;
  private readonly pid: number;

  constructor(program: string, place: Place, start: string[]) {
    this.program = program;
    this.place = place;
    const window = ["-x", "180", "-y", "100", "-c", place.cwd];
    this.pid = Number(this.tmux("new-session", "-d", "-P", "-F", "#{pane_pid}", ...window, "env", ...start));
  }

  screen() {
    return this.tmux("capture-pane", "-p", "-J");
  }

  async shows(pattern: RegExp | string) {
    const matches = (screen: string) => (typeof pattern === "string" ? screen.includes(pattern) : pattern.test(screen));
    await this.until(() => matches(this.screen()), `show ${pattern}`);
  }

  press(key: string) {
    this.tmux("send-keys", key);
  }

  async rests() {
    await this.until(() => !BUSY.test(this.screen()), "come to rest");
  }

  /** Deletes `line`, which the client puts back into its input box, and shows nowhere else. */
  async clearInput(line: string) {
    await this.shows(line);
    this.press("C-u");
    await this.until(() => !this.screen().includes(line), `clear ${line}`);
  }

  async type(line: string) {
    await this.rests();
    const copies = () => this.screen().split(line).length;
    const before = copies();
    this.tmux("send-keys", "-l", line);
    await this.until(() => copies() > before, `echo ${line}`);
    // Clients take an Enter that follows other keys at once for a part of pasted text.
    await sleep(500);
    this.press("Enter");
  }

  /** Runs one of the client's own commands. */
  async command({ type, done }: { type: string; done: RegExp }) {
    await this.type(type);
    await this.shows(done);
  }

  /** Types a prompt, and waits for the end of the turn. */
  async run(prompt: string, script: Script = {}) {
    const play = this.place.model.play(script);
    await this.type(prompt);
    await this.shows(play.closing);
    return { requests: play.requests, subagentRequests: play.subagentRequests };
  }

  /** Waits for the client to end, since it writes to its home folder on the way out. */
  async close() {
    if (!existsSync(this.folder)) return;
    this.tmux("kill-server");
    for (let tries = 0; tries < 100 && isRunning(this.pid); tries++) await sleep(100);
    if (isRunning(this.pid)) process.kill(this.pid, "SIGKILL");
    rmSync(this.folder, { recursive: true, force: true });
  }

  private async until(condition: () => boolean, what: string) {
    const deadline = Date.now() + PATIENCE;
    while (!condition()) {
      if (this.place.model.failure) throw this.place.model.failure;
      if (Date.now() > deadline) throw new Error(`The terminal did not ${what}:\n${this.screen().trimEnd()}`);
      await sleep(150);
    }
  }

  private tmux(...args: string[]) {
    const options = { env: this.place.env, encoding: "utf8" } as const;
    return spawnSync(this.program, ["-u", "-f", "/dev/null", "-S", join(this.folder, "s"), ...args], options).stdout;
  }
}
