// Plays two sessions through the built CLI, in a temporary folder. With --ui it ends in the dashboard.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout } from "node:timers/promises";
import { parseArgs } from "node:util";
import { BIN, Sandbox } from "../test/support/sandbox.ts";
import { Stage } from "./demo/stage.ts";
import { play, playEnding } from "./demo/story.ts";

const READING_MS = 900;

const { values } = parseArgs({ options: { ui: { type: "boolean" } } });
const box = new Sandbox();
process.on("exit", () => box.remove());
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => process.exit(130));
process.stdout.on("error", () => process.exit());

const stage = new Stage(box, { print: console.log, pause: () => setTimeout(process.stdout.isTTY ? READING_MS : 0) });
console.log(`A made-up project in ${stage.root}. It is removed at the end.`);
await playEnding(stage, await play(stage));

if (values.ui) {
  console.log();
  // Starting a browser takes the user's own environment.
  const env = { ...process.env, KHALA_DIR: "" };
  const server = spawn(process.execPath, [BIN, "ui", "--as", "owner"], { cwd: stage.root, env, stdio: "inherit" });
  process.prependListener("exit", () => server.kill());
  await once(server, "exit");
} else {
  console.log("\nTo see the same in the dashboard: npm run demo -- --ui");
}
