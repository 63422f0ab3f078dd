import { execFile } from "node:child_process";
import { readdirSync } from "node:fs";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { sandbox } from "./support/fixture.ts";
import { ROOT } from "./support/sandbox.ts";

test("the demo shows news, a correction, a claim and a resolved conflict, and leaves nothing behind", async () => {
  const { env, home } = sandbox();
  const args = ["scripts/run.js", "scripts/demo.ts"];
  const { stdout } = await promisify(execFile)(process.execPath, args, { cwd: ROOT, env });
  for (const outcome of [
    /│ Khala: db discovered Seeding takes four minutes/,
    /│ Correction: \[\w+\] "Seeding takes four minutes" no longer holds/,
    /│ khala: db has claimed db\/migrations/,
    /│ Khala: conflict with auth in src\/models\/user\.ts/,
    /│ Recorded the resolution of src\/models\/user\.ts/,
    /│ Resolved src\/models\/user\.ts/,
    /│ storefront · 2 live sessions · 4 insights/,
  ]) {
    expect(stdout).toMatch(outcome);
  }
  expect([...readdirSync(env.TMPDIR), ...readdirSync(home)]).toEqual([]);
});
