import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { ROOT } from "../test/support/sandbox.ts";
import type { Corpus } from "./corpus.ts";
import { type Figures, TABLES } from "./figures.ts";

/** Takes the one figure that has a target here from `npm run bench:sync`, which needs `nats-server`. */
export async function measureSync(_corpus: Corpus, figures: Figures): Promise<void> {
  const args = ["scripts/run.js", "bench/sync.ts", "200"];
  const { stdout, stderr } = spawnSync(process.execPath, args, { cwd: ROOT, encoding: "utf8" });
  const latency = /to file on the other +median ([\d.]+) ms/.exec(stdout)?.[1];
  assert.ok(latency, `The sync benchmark gave no latency. Is nats-server on the PATH?\n${stdout}${stderr}`);
  figures.set(TABLES.sync, "one machine to another", "median, ms", Number(latency));
}
