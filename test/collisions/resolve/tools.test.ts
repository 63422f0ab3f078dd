import { execFileSync } from "node:child_process";
import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { conflicting, read } from "./project.ts";

afterEach(() => vi.unstubAllEnvs());

test("Node in the copy loads the copy's workspace packages, and what is installed for a subfolder", async () => {
  const { a, b, box, db, keepBoth } = conflicting({
    ".gitignore": "/node_modules/\n/web/node_modules/dep/\n",
    "package.json": '{"workspaces":["lib","web"],"devDependencies":{"vitest":"4"}}',
    "lib/package.json": "{}",
    "lib/index.js": 'module.exports = "old";\n',
    "web/package.json": "{}",
  });
  box.write(a, { "lib/index.js": 'module.exports = "merged";\n' });
  box.write(b, { "web/node_modules/dep/index.js": 'module.exports = "dep";\n' });
  mkdirSync(join(b, "node_modules/@own"), { recursive: true });
  symlinkSync("../../lib", join(b, "node_modules/@own/lib"));
  const loaded = (top: string) =>
    execFileSync(process.execPath, ["-p", 'require("@own/lib") + " " + require("dep")'], { cwd: join(top, "web") });

  const { folder, text } = await db.resolve();
  expect(String(loaded(folder))).toBe("merged dep\n");
  expect(text).toContain("Workspace packages are linked to the copy's");
  expect(text).toMatch(/There, use `vitest --exclude='\*\*\/\.khala-resolve\/\*\*'`\.$/);
  keepBoth(folder);
  expect((await db.resolve({ done: true })).recorded).toEqual(["app.txt"]);
  expect(String(loaded(b))).toBe("old dep\n");
});

test("a go.work that git ignores leads to the copy's modules, and still to those outside the checkout", async () => {
  const { b, box, db, git } = conflicting({ ".gitignore": "go.work\n" });
  box.write(b, { "go.work": "go 1.22\nuse (\n\t.\n\t./api\n\t../outside\n)\n" });
  const { folder } = await db.resolve();
  const paths = [folder, join(folder, "api"), join(b, "../outside")].map((path) => `\t${JSON.stringify(path)}\n`);
  expect(read(folder, "../go.work")).toBe(`go 1.22\nuse (\n${paths.join("")})\n`);
  expect(git(b, "status", "--porcelain")).toBe("M app.txt");
});
