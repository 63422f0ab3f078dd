import { spawnSync } from "node:child_process";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { publint } from "publint";
import { expect, test } from "vitest";
import { sandbox } from "../support/fixture.ts";
import { ROOT } from "../support/sandbox.ts";

test("the library's example type-checks and runs in an outside project", () => {
  const box = sandbox();
  const example = readFileSync(join(ROOT, "docs/library.md"), "utf8").match(/^```ts\n([\s\S]*?)^```/m)[1];
  const compilerOptions = {
    strict: true,
    module: "nodenext",
    target: "es2022",
    types: ["node"],
    typeRoots: [join(ROOT, "node_modules/@types")],
  };
  const cwd = box.repo("outside", {
    "package.json": '{"type":"module"}',
    "tsconfig.json": JSON.stringify({ compilerOptions, files: ["example.ts", "misuse.ts"] }),
    "example.ts": example,
    "misuse.ts":
      'import { Khala } from "khala";\n// @ts-expect-error\nnew Khala().as("a").share({ title: "No body" });\n',
  });
  for (const path of ["package.json", "dist"])
    cpSync(join(ROOT, path), join(cwd, "node_modules/khala", path), { recursive: true });
  const node = (script) => spawnSync(process.execPath, [script], { cwd, env: box.env, encoding: "utf8" });

  expect(node(join(ROOT, "node_modules/typescript/bin/tsc"))).toMatchObject({ status: 0, stdout: "" });
  const printed = [...example.matchAll(/console\.log.*\/\/ (.*)/g)].map(([, line]) => `${line}\n`);
  expect(node("example.js")).toMatchObject({ status: 0, stdout: printed.join("") });
});

test("publint finds nothing wrong with the package", async () => {
  const { messages } = await publint({ pkgDir: ROOT, pack: false, level: "warning" });
  expect(messages).toEqual([]);
});
