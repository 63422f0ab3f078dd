import { spawnSync } from "node:child_process";
import { chmodSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { machine } from "./machine.ts";

const readJson = (...path) => JSON.parse(readFileSync(join(...path), "utf8"));
const geminiLines = (home) =>
  Object.values(readJson(home, ".gemini/settings.json").hooks).flatMap((groups) =>
    groups.flatMap(({ hooks }) => hooks.map(({ command }) => command)),
  );
const copilotLines = (home) =>
  Object.values(readJson(home, ".copilot/hooks/khala.json").hooks).map(([{ bash }]) => bash);

test.for([
  ["no launcher", ({ launcher }) => rmSync(launcher)],
  ["a launcher that may not run", ({ launcher }) => chmodSync(launcher, 0o644)],
  ["half a launcher", ({ launcher }) => writeFileSync(launcher, "#!/bin/sh\nfor node in")],
  ["no app", ({ data }) => rmSync(join(data, "app"))],
  [
    "no Node",
    ({ launcher }) => writeFileSync(launcher, readFileSync(launcher, "utf8").replaceAll('-x "$node"', "-x /none")),
  ],
  [
    "damaged chunks",
    ({ data }) => {
      for (const name of readdirSync(join(data, "app/chunks"))) writeFileSync(join(data, "app/chunks", name), "({");
    },
  ],
] as const)("with %s every hook succeeds, and the user is told once", ([, damage]) => {
  const made = machine();
  const { box, home } = made;
  symlinkSync("/bin/mkdir", join(box.env.PATH, "mkdir"));
  for (const host of ["gemini", "copilot"]) box.json(home, "install", host);
  damage(made);
  for (const [host, lines] of Object.entries({ gemini: geminiLines(home), copilot: copilotLines(home) })) {
    box.env.TMPDIR = box.folder(`tmp-${host}`);
    const runs = [...lines, lines[0]].map((line) =>
      spawnSync("/bin/sh", ["-c", line], { env: box.env, input: "{}", encoding: "utf8" }),
    );
    expect(runs.filter(({ status, stderr }) => status !== 0 || stderr)).toEqual([]);
    const said = runs.flatMap(({ stdout }) => (stdout ? Object.values(JSON.parse(stdout)).at(-1) : []));
    expect(said).toEqual([expect.stringContaining("Khala is not running")]);
  }
});

test("hooks that came with another machine's settings are replaced, and the user's own stay", () => {
  const [there, here] = [machine(), machine()];
  there.box.json(there.home, "install", "gemini");
  const settings = readJson(there.home, ".gemini/settings.json");
  const [khalas] = settings.hooks.AfterTool[0].hooks;
  settings.hooks.AfterTool.push({ hooks: [{ ...khalas, name: "mine", command: "mine" }] });
  settings.hooks.AfterAgent[0].hooks[0].command = "/elsewhere/khala/bin/khala hook gemini";
  here.box.write(here.home, {
    ".gemini/settings.json": JSON.stringify(settings),
    ".gemini/commands/khala.toml": readFileSync(join(there.home, ".gemini/commands/khala.toml")),
  });
  here.box.json(here.home, "install", "gemini");
  expect(geminiLines(here.home).filter((line) => !line.includes(here.box.dir))).toEqual(["mine"]);
  expect(geminiLines(here.home)).toHaveLength(8);
});
