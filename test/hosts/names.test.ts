import { readdirSync, readFileSync } from "node:fs";
import { join, sep } from "node:path";
import { expect, test } from "vitest";
import { hosts } from "../../src/hosts/registry.ts";
import { ROOT } from "../support/sandbox.ts";

const SOURCE = join(ROOT, "src");
/** Several hosts read these, so their names are a convention among projects and no one host's. */
const INSTRUCTION_FILE = /(?:\.claude\/)?(?:CLAUDE|GEMINI)(?:\.local)?\.md/g;
const files = readdirSync(SOURCE, { recursive: true, encoding: "utf8" })
  .filter((file) => /\.\w+$/.test(file))
  .map((file) => file.replaceAll(sep, "/"));

test.for(hosts.map((host) => host.name))("%s is named only in its folder and the registry", (name) => {
  const naming = files.filter((file) =>
    readFileSync(join(SOURCE, file), "utf8").replace(INSTRUCTION_FILE, "").toLowerCase().includes(name),
  );
  expect(naming.filter((file) => !file.startsWith(`hosts/${name}/`))).toEqual(["hosts/registry.ts"]);
});
