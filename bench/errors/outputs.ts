import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { commandRun } from "../../src/hosts/command-run.ts";
import type { CommandRun } from "../../src/sessions/feature.ts";
import { ROOT, type Sandbox } from "../../test/support/sandbox.ts";
import type { Commit } from "../history.ts";

export interface Sample {
  readonly run: CommandRun;
  /** The insight that it should bring. */
  readonly insight?: Commit | undefined;
}

const READINGS = 25;
const SEARCHES = ["Error", "error", "fail", "not found", "cannot", "Exception", "timeout", "E[A-Z]\\{5,\\}"];

function run(line: string, cwd: string, box: Sandbox): CommandRun {
  const tools = {
    BIN: join(ROOT, "node_modules/.bin"),
    RUSTUP_HOME: process.env.RUSTUP_HOME ?? `${homedir()}/.rustup`,
  };
  const env = { ...box.env, ...tools, npm_config_update_notifier: "false" };
  const options = { cwd, env, encoding: "utf8", timeout: 60_000, maxBuffer: 1 << 28 } as const;
  const { stdout, status } = spawnSync("bash", ["-c", `exec 2>&1; ${line}`], options);
  return commandRun(line, status !== 0, stdout);
}

/** Runs the commands of one of this folder's lists. */
export function listed(list: string, box: Sandbox): Sample[] {
  const text = readFileSync(join(import.meta.dirname, list), "utf8");
  return [...text.matchAll(/^\$ (.*)(?:\n(?!\$ )(.*) \| (.*))?/gm)].map(([, line = "", title, body = ""], at) => ({
    run: run(line, box.folder(`${list}-${at}`), box),
    insight: title ? { title, body, paths: [] } : undefined,
  }));
}

/** What an agent sees when it reads a repository's commits and code. */
export function readings(repository: string, box: Sandbox): Sample[] {
  const lines = [
    ...Array.from({ length: READINGS }, (_, at) => `git show HEAD~${at * 3}`),
    ...SEARCHES.map((pattern) => `git grep -n '${pattern}' HEAD | head -100`),
    "git log -40",
    "git log --oneline -200",
  ];
  return lines.map((line) => ({ run: run(line, repository, box) }));
}
