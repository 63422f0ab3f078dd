import assert from "node:assert/strict";
import { join } from "node:path";
import type { Sandbox } from "../test/support/sandbox.ts";
import { type Figures, TABLES } from "./figures.ts";
import { type Cases, peakIn, timeBesideNode } from "./timing.ts";

/** Runs for the rows that have a target. */
export const CAREFUL = { least: 15, most: 15 };

/** Linux only. `process.resourceUsage` would count the memory of the benchmark, from which the process was forked. */
const REPORT_PEAK = `if (process.platform === "linux") process.on("exit", () => {
  const { readFileSync, writeSync } = require("node:fs");
  writeSync(2, /VmHWM.*/.exec(readFileSync("/proc/self/status", "utf8"))[0]);
});`;

/** Runs the built command, and records how long it takes and how much memory. */
export class Spawner {
  readonly #box: Sandbox;
  readonly #cwd: string;
  readonly #env: Record<string, string>;
  #isWeighing = false;
  #peakMegabytes = 0;

  constructor(box: Sandbox, cwd: string) {
    box.write(box.dir, { "peak.cjs": REPORT_PEAK });
    this.#box = box;
    this.#cwd = cwd;
    this.#env = { NODE_OPTIONS: `--require ${JSON.stringify(join(box.dir, "peak.cjs"))}` };
  }

  /** Its output. A failure throws, so that it is never timed as a result. */
  readonly run = (args: string[], { input = "", cwd = this.#cwd, mayFail = false } = {}): string => {
    const { status, stdout, stderr } = this.#box.khala(cwd, args, { input, env: this.#isWeighing ? this.#env : {} });
    assert.ok(status === 0 || mayFail, `khala ${args.join(" ")}: ${stderr}${stdout.slice(-500)}`);
    if (this.#isWeighing) this.#peakMegabytes = peakIn(stderr);
    return stdout;
  };

  /** Answers a hook of Gemini CLI, which starts a process for each. */
  hook(payload: { cwd: string }): string {
    return this.run(["hook", "gemini"], { input: JSON.stringify(payload), cwd: payload.cwd });
  }

  async measure(figures: Figures, column: string, cases: Cases, most = 3): Promise<void> {
    for (const [row, command] of Object.entries(cases)) {
      this.#peakMegabytes = 0;
      // The script that reports memory takes time to load. So only the first run has it, which is thrown away if more follow.
      this.#isWeighing = true;
      const run = async (prepared: unknown): Promise<void> => {
        await command.run(prepared);
        this.#isWeighing = false;
      };
      const { ms, starts } = await timeBesideNode(this.#box, { most, ...command, run });
      figures.set(TABLES.cli, row, column, ms);
      figures.set(TABLES.starts, row, column, starts);
      if (this.#peakMegabytes > 0) figures.set(TABLES.memory, row, column, this.#peakMegabytes);
      if (row === "--version") figures.set(TABLES.cli, "(an empty Node start)", column, ms / starts);
    }
  }
}
