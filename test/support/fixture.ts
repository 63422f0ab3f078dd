import { spawnSync } from "node:child_process";
import { onTestFinished, type TestContext } from "vitest";
import { Sandbox } from "./sandbox.ts";

/** A sandbox that is removed when the running test ends. */
export function sandbox(parent?: string) {
  const box = new Sandbox(parent);
  onTestFinished(() => box.remove());
  return box;
}

/** The path of a system program. Where it is missing the test is skipped, or fails in CI. */
export function requireProgram(context: TestContext, name: string) {
  const env = { PATH: `${process.env.PATH}:/usr/sbin` };
  const path = spawnSync("sh", ["-c", 'command -v "$0"', name], { env, encoding: "utf8" }).stdout?.trim();
  if (path) return path;
  if (process.env.CI === "true") throw new Error(`${name} is not installed`);
  return context.skip(`${name} is not installed`);
}
