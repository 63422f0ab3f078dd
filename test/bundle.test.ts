import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "./support/sandbox.ts";

const CHUNKS = join(ROOT, "dist/chunks");

// Node warns when a chunk reads from one that has not finished loading, and gives it `undefined`.
test.for(readdirSync(CHUNKS).filter((name) => /^core.*\.cjs$/.test(name)))("%s loads by itself", (name) => {
  const script = `require(process.argv[1]); console.log(Object.keys(require.cache).join("\\n"))`;
  const { stdout, stderr } = spawnSync(process.execPath, ["-e", script, join(CHUNKS, name)], {
    encoding: "utf8",
    env: {},
  });
  expect(stderr).toBe("");
  expect(stdout).toContain(name);
  if (name === "core.cjs") expect(stdout).not.toContain("core-");
});
