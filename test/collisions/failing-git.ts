import { chmodSync } from "node:fs";
import { join } from "node:path";
import type { TestContext } from "vitest";
import { requireProgram } from "../support/fixture.ts";
import type { Sandbox } from "../support/sandbox.ts";

/** An environment whose git says "broken" and fails whenever its arguments contain `words`. */
export function failingGit(context: TestContext, box: Sandbox, words: string) {
  const failing = `case "$*" in *"${words}"*) echo broken >&2; exit 128;; esac`;
  box.write(box.dir, { "bin/git": `#!/bin/sh\n${failing}\nexec ${requireProgram(context, "git")} "$@"\n` });
  chmodSync(join(box.dir, "bin/git"), 0o755);
  return { PATH: `${box.dir}/bin:${box.env.PATH}` };
}
