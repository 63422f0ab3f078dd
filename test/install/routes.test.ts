import { execFile, execFileSync } from "node:child_process";
import { cpSync, rmSync } from "node:fs";
import { join, relative } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { ClaudeSession } from "../support/claude.ts";
import { sandbox } from "../support/fixture.ts";
import { ROOT } from "../support/sandbox.ts";

/** How this machine reaches its registry, which is all that npm gets from outside the sandbox. */
function registrySettings() {
  const keys = ["registry", "cafile", "cache", "proxy", "https-proxy"];
  const lines = execFileSync("npm", ["config", "get", ...keys], { encoding: "utf8" }).matchAll(/^([\w-]+)=(.+)$/gm);
  const set = [...lines].filter(([, , value]) => value !== "null");
  return Object.fromEntries(set.map(([, key, value]) => [`npm_config_${key.replace("-", "_")}`, value]));
}

const routes = {
  "npm run setup in a clone": async ({ run, clone }) => {
    await run(clone, "npm", "run", "setup");
  },
  "npm pack": async ({ run, clone, dir }) => {
    const [{ filename }] = JSON.parse(await run(clone, "npm", "pack", "--json"));
    await run(dir, "npm", "install", "--global", join(clone, filename));
    await run(dir, "khala", "install");
  },
  "a git URL": async ({ run, clone, dir }) => {
    await run(dir, "npm", "install", "--global", "--allow-git=all", `git+${pathToFileURL(clone)}`);
    await run(dir, "khala", "install");
  },
};

test.each(Object.keys(routes))("installed by %s, Khala does its job", { timeout: 600_000 }, async (route) => {
  const box = sandbox();
  const prefix = box.folder("npm prefix");
  box.env.PATH = [join(prefix, "bin"), join(box.home, ".local/bin"), box.env.PATH].join(":");
  const npm = { ...registrySettings(), npm_config_prefix: prefix, npm_config_prefer_offline: "true" };
  const env = { ...box.env, ...npm, npm_config_audit: "false", npm_config_update_notifier: "false" };
  const run = async (cwd, file, ...args) => (await promisify(execFile)(file, args, { cwd, env })).stdout;

  const isSource = (path) => !/^(\.git|dist|node_modules|test)$/.test(relative(ROOT, path));
  cpSync(ROOT, box.folder("source"), { recursive: true, filter: isSource });
  const clone = box.repo("source", {});
  box.folder("home/.claude");
  await routes[route]({ run, clone, dir: box.dir });
  rmSync(clone, { recursive: true });

  const root = box.repo();
  const auth = await ClaudeSession.start(box, root);
  onTestFinished(() => auth.close());
  await auth.turn("/khala auth");
  await run(box.worktree(root, "db"), "khala", "share", "Users moved to UUIDs", "Some details.", "--as", "db");
  expect((await auth.turn("go on"))[0].added).toContain("Users moved to UUIDs");
  expect(await run(root, "khala", "doctor")).toContain("Claude Code has Khala");
});
