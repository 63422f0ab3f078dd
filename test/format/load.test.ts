import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../support/sandbox.ts";

function capped(...args) {
  const command = ["--max-old-space-size=448", "scripts/run.js", join(import.meta.dirname, "stress.ts"), ...args];
  const { stdout, stderr, status } = spawnSync(process.execPath, command, {
    cwd: ROOT,
    encoding: "utf8",
    timeout: 170_000,
  });
  expect(status, stderr).toBe(0);
  return JSON.parse(stdout);
}

test("a million stream lines and 100,000 insights fit in a capped heap", () => {
  expect([capped("stream"), capped("insights")]).toEqual([1_000_000, 100_000]);
});

test("a flood of tiny records is refused before it fills the heap", () => {
  expect(capped("flood")).toBe("too-large");
});

test.each([60_000, 500_000])("%i bytes of each kind of garbage pass through every reader", (size) => {
  expect(capped("garbage", String(size))).toBeGreaterThan(0);
});
