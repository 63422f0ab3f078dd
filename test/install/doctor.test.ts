import { spawnSync } from "node:child_process";
import { chmodSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { machine, snapshot } from "./machine.ts";

function doctor(box) {
  const { status, stdout } = box.khala(box.folder("project"), ["doctor", "--json"]);
  const { checks } = JSON.parse(stdout);
  return { status, checks, failures: checks.filter((check) => check.status === "fail") };
}

test("a sound installation passes, with the server really started and nothing changed", () => {
  const { box, home } = machine();
  expect(doctor(box).status).toBe(1);
  box.json(home, "install", "claude");
  const before = snapshot(home);
  const { status, checks } = doctor(box);
  expect(status).toBe(0);
  expect(checks).toContainEqual({ status: "ok", message: "The server starts and answers." });
  expect([snapshot(home), snapshot(box.folder("project"))]).toEqual([before, {}]);
});

test.each([
  ["hooks.json is missing", ({ plugin }) => rmSync(join(plugin, "hooks/hooks.json"))],
  [".mcp.json is not as Khala needs it", ({ plugin }) => writeFileSync(join(plugin, ".mcp.json"), "{}")],
  ["cannot be run", ({ launcher }) => chmodSync(launcher, 0o644)],
  ["missing or changed", ({ data }) => rmSync(join(data, "app/chunks"), { recursive: true })],
  ["not installed", ({ data }) => rmSync(join(data, "builds"), { recursive: true })],
  ["does not start: boom", ({ launcher }) => writeFileSync(launcher, "#!/bin/sh\nnode=/bin/sh\necho boom >&2\n")],
])("%s: doctor says so, and install mends it", (message, damage) => {
  const made = machine();
  const { box, home } = made;
  box.json(home, "install", "claude");
  damage(made);
  expect(doctor(box)).toMatchObject({
    status: 1,
    failures: [{ message: expect.stringContaining(message), fix: expect.stringMatching(/install|setup/) }],
  });
  box.json(home, "install");
  expect(doctor(box).failures).toEqual([]);
});

test("a setting that turns hooks off is named, with its file", () => {
  const { box, home } = machine();
  box.json(home, "install", "claude");
  box.write(box.folder("project"), { ".claude/settings.local.json": '\uFEFF{"disableAllHooks":true}' });
  box.write(home, { ".claude/settings.json": "" });
  expect(JSON.stringify(doctor(box).checks)).not.toContain("not readable");
  expect(doctor(box).failures).toMatchObject([{ message: expect.stringMatching(/disableAllHooks.*settings.local/) }]);
});

test("a damaged copy does not install itself as a sound one", () => {
  const { box, home, data, launcher } = machine();
  box.json(home, "install", "claude");
  const reinstall = () => spawnSync(launcher, ["install"], { env: box.env, cwd: home, encoding: "utf8" });
  expect(reinstall().status).toBe(0);
  rmSync(join(data, "app/opencode.js"));
  expect(reinstall()).toMatchObject({ status: 1, stderr: expect.stringContaining("npm run setup") });
  expect(doctor(box).failures).toMatchObject([{ message: expect.stringContaining("missing or changed") }]);
});

test("a copy that lacks a file which a host's setup reads still diagnoses itself", () => {
  const { box, home, data, launcher } = machine();
  box.json(home, "install", "claude");
  rmSync(join(data, "app/claude-mod.js"));
  const { status, stdout } = spawnSync(launcher, ["doctor"], { env: box.env, cwd: home, encoding: "utf8" });
  expect(status).toBe(1);
  expect(stdout).toContain("are missing or changed.\n  Run `npm run setup`");
});

test("a hook goes through each host's installed command, and one that gets no answer is a fault", () => {
  const { box, home, launcher } = machine();
  const titles = box.json(home, "install").hosts.map(({ host, title }) => {
    box.json(home, "install", host);
    return title;
  });
  const messages = doctor(box).checks.map(({ message }) => message);
  expect(messages).toEqual(
    expect.arrayContaining(titles.map((title) => `${title} has Khala, which answered a test hook.`)),
  );
  expect(snapshot(box.folder("project"))).toEqual({});

  // A launcher that serves plain MCP clients, and fails for every host.
  writeFileSync(launcher, readFileSync(launcher, "utf8").replace("\n", '\n[ "$*" = mcp ] || exit 3\n'));
  expect(doctor(box).failures.map(({ message }) => message.split(": a test hook failed")[0])).toEqual(
    titles.filter((title) => title !== "OpenCode"),
  );
});
