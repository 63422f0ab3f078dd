import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { TestContext } from "vitest";
import { ROOT, type Sandbox } from "./sandbox.ts";

/** Where `.ci/run` installs one, if the system's is older. */
const INSTALLED = join(ROOT, "node_modules/.cache/recent-git/bin");

/** Puts a git that knows reftables first on the sandbox's PATH. Without one the test is skipped, or fails in CI. */
export function useRecentGit(context: TestContext, box: Sandbox) {
  if (existsSync(INSTALLED)) box.env.PATH = `${INSTALLED}${delimiter}${box.env.PATH}`;
  if (spawnSync("git", ["init", "-h"], { env: box.env, encoding: "utf8" }).stdout?.includes("ref-format")) return;
  if (process.env.CI === "true") throw new Error("git 2.45 or later is not installed");
  context.skip("git 2.45 or later is not installed");
}
