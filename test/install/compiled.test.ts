import { execFileSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { sandbox } from "../support/fixture.ts";
import { ROOT } from "../support/sandbox.ts";

/** Preloaded, it notes what became of each chunk's compiled code. */
const WITNESS = `const vm = require("node:vm");
vm.Script = class extends vm.Script {
  constructor(...args) {
    super(...args);
    require("node:fs").appendFileSync(process.env.FATES, { true: "refused", false: "used" }[this.cachedDataRejected] + "\\n");
  }
};`;

test.each([
  ["as built", () => {}, "used"],
  ["damaged", (file) => writeFileSync(file, "not code"), "refused"],
  ["missing", (file) => rmSync(file), "undefined"],
])("a command runs with its compiled code %s", (_, change, fate) => {
  const box = sandbox();
  const app = box.folder("app");
  cpSync(join(ROOT, "dist"), app, { recursive: true });
  const compiled = readdirSync(join(app, "chunks")).filter((name) => name.startsWith("."));
  for (const name of compiled) change(join(app, "chunks", name));
  box.write(box.dir, { "witness.cjs": WITNESS });

  const env = { ...box.env, FATES: join(box.dir, "fates") };
  const args = ["-r", join(box.dir, "witness.cjs"), join(app, "khala.cjs"), "log", "Hello", "--as", "db"];
  expect(execFileSync(process.execPath, args, { cwd: box.repo(), env, encoding: "utf8" })).toContain("Recorded");
  expect(new Set(readFileSync(env.FATES, "utf8").trim().split("\n"))).toEqual(new Set([fate]));
});
