import { execFileSync, spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { BIN } from "../support/sandbox.ts";
import { machine, snapshot } from "./machine.ts";

const statuses = (outcome) => Object.fromEntries(outcome.hosts.map(({ host, status }) => [host, status]));

/** A copy of the build somewhere that will not last, as npx's cache is. With `change` it is another version. */
function otherBuild(box, name, change = "") {
  const folder = box.folder(name);
  fs.cpSync(dirname(BIN), folder, { recursive: true });
  fs.appendFileSync(join(folder, "khala.cjs"), change);
  execFileSync(process.execPath, [join(folder, "khala.cjs"), "install", "claude"], { env: box.env });
  fs.rmSync(folder, { recursive: true });
}

test("install finds the hosts present, a second run changes nothing, and uninstall leaves no trace", () => {
  const { box, home, plugin } = machine();
  box.write(home, { ".claude/settings.json": '{"model":"opus"}', ".claude/skills/mine/SKILL.md": "Mine" });
  const before = snapshot(home);

  const dry = box.json(home, "install", "--dry-run");
  expect(snapshot(home)).toEqual(before);
  const real = box.json(home, "install");
  expect(real).toEqual({ ...dry, dryRun: false });
  expect(real.hosts.filter(({ status }) => status !== "absent")).toMatchObject([{ host: "claude" }]);
  expect(fs.existsSync(join(plugin, "SKILL.md"))).toBe(true);

  const installed = snapshot(home);
  const again = box.json(home, "install");
  expect([again.changes, statuses(again).claude]).toEqual([[], "unchanged"]);
  expect(statuses(box.json(home, "uninstall", "--dry-run")).claude).toBe("removed");
  expect(snapshot(home)).toEqual(installed);

  box.json(home, "uninstall");
  expect(snapshot(home)).toEqual(before);
  expect(box.json(home, "uninstall").changes).toEqual([]);
});

test("an empty home is empty again after every host has come and gone", () => {
  const { box, home } = machine();
  for (const { host } of box.json(home, "install").hosts) box.json(home, "install", host);
  box.json(home, "uninstall");
  expect(snapshot(home)).toEqual({});
});

test("an unknown host is refused with the known ones", () => {
  const { box, home } = machine();
  const { status, stderr } = box.khala(home, ["install", "clod"]);
  expect([status, snapshot(home)]).toEqual([1, {}]);
  expect(stderr).toMatch(/clod.*claude/s);
});

test("someone else's skill of the same name is neither replaced nor removed", () => {
  const { box, home, plugin } = machine();
  box.write(plugin, { "SKILL.md": "My own" });
  const before = snapshot(plugin);
  const { status, stderr } = box.khala(home, ["install"]);
  expect(status).toBe(1);
  expect(stderr).toContain(`${join(plugin, "SKILL.md")} was left untouched: Khala did not write it`);
  box.json(home, "uninstall");
  expect(snapshot(plugin)).toEqual(before);
});

test("each CLAUDE_CONFIG_DIR gets its own plugin, and uninstall finds them all", () => {
  const { box, home } = machine();
  for (const name of ["work", "play"]) {
    box.khala(home, ["install", "claude"], { env: { CLAUDE_CONFIG_DIR: join(home, name) } });
  }
  expect(fs.readdirSync(home).sort()).toEqual([".local", "play", "work"]);
  box.json(home, "uninstall");
  expect(snapshot(home)).toEqual({});
});

test.each([
  ["claude", "CLAUDE_CONFIG_DIR"],
  ["codex", "CODEX_HOME"],
  ["gemini", "GEMINI_CLI_HOME"],
  ["copilot", "COPILOT_HOME"],
  ["opencode", "XDG_CONFIG_HOME"],
])("%s, installed under a relative %s, is uninstalled from any folder", (host, variable) => {
  const { box, home } = machine();
  const project = box.folder("project");
  box.khala(project, ["install", host], { env: { [variable]: "profile" } });
  expect(fs.readdirSync(project)).toEqual(["profile"]);
  box.json(home, "uninstall");
  expect([snapshot(project), snapshot(home)]).toEqual([{}, {}]);
});

test("the user gets a khala command where PATH allows, and otherwise a line that gives one", () => {
  const { box, home } = machine();
  const [advice] = box.json(home, "install", "claude").steps;
  const line = advice.slice(advice.indexOf("export "));
  expect(spawnSync("/bin/sh", ["-c", `${line}; khala --version`], { env: box.env }).status).toBe(0);

  box.env.PATH += `:${join(home, ".local/bin")}`;
  expect(box.json(home, "install").steps).toEqual([]);
  expect(spawnSync("/bin/sh", ["-c", "khala --version"], { env: box.env }).status).toBe(0);
  box.json(home, "uninstall");
  expect(snapshot(home)).toEqual({});
});

test("an upgrade keeps the hosts' files, and for a month the build that running servers use", () => {
  const { box, home, data, launcher } = machine();
  otherBuild(box, "cache-1", "\n// one");
  const first = fs.realpathSync(join(data, "app"));
  const [build, hosts] = [snapshot(first), snapshot(join(home, ".claude"))];
  fs.utimesSync(first, 0, 0);

  otherBuild(box, "cache-2", "\n// two");
  expect(fs.readFileSync(join(data, "app/khala.cjs"), "utf8")).toMatch(/two$/);
  expect([snapshot(first), snapshot(join(home, ".claude"))]).toEqual([build, hosts]);
  expect(spawnSync(launcher, ["--version"], { env: box.env }).status).toBe(0);

  fs.utimesSync(first, 0, 0);
  otherBuild(box, "cache-3");
  expect(fs.existsSync(first)).toBe(false);
});

test("the launcher outlives the Node that installed it, and passes over one that is too old", () => {
  const { box, home, launcher } = machine();
  const node = join(box.folder("doomed"), "node");
  fs.copyFileSync(process.execPath, node);
  execFileSync(node, [BIN, "install", "claude"], { env: box.env });
  fs.rmSync(node);

  fs.writeFileSync(node, "#!/bin/sh\nexit 1\n", { mode: 0o755 });
  fs.renameSync(dirname(node), join(box.dir, "old"));
  const managed = join(home, ".nvm/versions/node/v99.0.0/bin");
  box.write(managed, { node: `#!/bin/sh\nVIA=nvm exec "${process.execPath}" "$@"\n` });
  fs.chmodSync(join(managed, "node"), 0o755);
  box.write(box.dir, { "via.cjs": "console.error(process.env.VIA)" });
  const env = { ...box.env, PATH: join(box.dir, "old"), NODE_OPTIONS: `--require "${join(box.dir, "via.cjs")}"` };
  const { status, stderr } = spawnSync(launcher, ["--version"], { env, encoding: "utf8" });
  expect([status, stderr]).toEqual([0, "nvm\n"]);
  expect(box.khala(home, ["doctor"]).stdout).toContain(`${node} is gone`);
});

test("a plugin that came with the dotfiles of another machine is recognised and mended", () => {
  const [there, here] = [machine(), machine()];
  there.box.json(there.home, "install", "claude");
  fs.cpSync(there.plugin, here.plugin, { recursive: true });
  expect(statuses(here.box.json(here.home, "install")).claude).toBe("installed");
  expect(JSON.parse(fs.readFileSync(join(here.plugin, ".mcp.json"), "utf8")).mcpServers.k.command).toBe(here.launcher);
});

test("the launcher gives the server a small heap, and no other command", () => {
  const { box, home, launcher } = machine();
  box.json(home, "install", "claude");
  box.write(box.dir, { "options.cjs": "console.error(process.execArgv.join())" });
  const env = { ...box.env, NODE_OPTIONS: `--require "${join(box.dir, "options.cjs")}"` };
  const optionsOf = (command) => spawnSync(launcher, [command], { env, input: "", encoding: "utf8" }).stderr;
  expect(["mcp", "--version"].map(optionsOf)).toEqual(["--optimize-for-size\n", "\n"]);
});

test("the installed command can uninstall itself", () => {
  const { box, home, launcher } = machine();
  const before = snapshot(home);
  for (const args of [["uninstall"], ["--json", "uninstall"]]) {
    for (const host of ["claude", "codex", "gemini", "opencode", "copilot"]) box.json(home, "install", host);
    expect(spawnSync(launcher, args, { env: box.env, encoding: "utf8" })).toMatchObject({ status: 0, stderr: "" });
    expect(snapshot(home)).toEqual(before);
  }
});
