import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { ROOT } from "../test/support/sandbox.ts";
import type { Corpus } from "./corpus.ts";
import { type Figures, TABLES } from "./figures.ts";

/** Takes its figures from `npm run bench:sync`, which needs `nats-server`. */
export async function measureSync(_corpus: Corpus, figures: Figures): Promise<void> {
  const args = ["scripts/run.js", "bench/sync.ts"];
  const { stdout, stderr } = spawnSync(process.execPath, args, { cwd: ROOT, encoding: "utf8" });
  const rows = [...stdout.matchAll(/^(.+?) {2,}(?:median )?([\d.]+) ms/gm)];
  assert.ok(rows.length > 0, `The sync benchmark gave no figures. Is nats-server on the PATH?\n${stdout}${stderr}`);
  for (const [, row = "", ms] of rows) figures.set(TABLES.sync, row, "ms", Number(ms));
}
