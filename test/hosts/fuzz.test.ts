import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { hosts } from "../../src/hosts/registry.ts";
import { sandbox } from "../support/fixture.ts";
import { ROOT } from "../support/sandbox.ts";

test.for(hosts.map((host) => host.name))("%s turns any payload into well-formed events, or none", (name) => {
  const args = ["--max-old-space-size=256", "scripts/run.js", "test/hosts/fuzz.ts", name];
  const run = spawnSync(process.execPath, args, { cwd: ROOT, env: sandbox().env, encoding: "utf8", timeout: 150_000 });
  expect({ status: run.status, stderr: run.stderr.slice(-2000) }).toEqual({ status: 0, stderr: "" });
  const reached = ["command", "prompt", "before-edit", "after-tools", "turn-end"];
  expect(JSON.parse(run.stdout)).toEqual(expect.arrayContaining(reached));
});
