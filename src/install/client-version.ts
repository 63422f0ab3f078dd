import { execFile } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { findProgram, WINDOWS } from "./machine.ts";
import type { HostSetup, Machine } from "./setup.ts";

const PATIENCE_MS = 20_000;
const VERSION = /\d+\.\d+\.\d+/;

/** The version of the host's program, if that is on PATH and tells it. */
export async function clientVersion(machine: Machine, setup: HostSetup): Promise<string | undefined> {
  const program = findProgram(machine, setup.program);
  if (!program) return undefined;
  if (setup.updatesItself) return askVersion(program, machine.env);
  // Clients create folders and files even for `--version`, which a dry run or a refusal must not leave behind.
  const home = mkdtempSync(join(tmpdir(), "khala-version-"));
  try {
    const version = await askVersion(program, { PATH: machine.env.PATH, HOME: home, USERPROFILE: home });
    // A version manager's shim needs the real home to find the program.
    return version ?? (await askVersion(program, machine.env));
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}

function askVersion(program: string, env: Machine["env"]): Promise<string | undefined> {
  // Windows starts a batch file only through a shell.
  const options = { env, shell: WINDOWS, timeout: PATIENCE_MS, killSignal: "SIGKILL", windowsHide: true } as const;
  return new Promise((resolve) => {
    const done = (error: unknown, stdout: string): void => resolve(error ? undefined : VERSION.exec(stdout)?.[0]);
    execFile(WINDOWS ? `"${program}"` : program, ["--version"], options, done).stdin?.end();
  });
}

/** Why Khala cannot work with this version, if it cannot. Builds from source call themselves 0.0.0, and pass. */
export function tooOld({ program, leastVersion }: HostSetup, version: string | undefined): string | undefined {
  if (!version || version === "0.0.0") return undefined;
  if (version.localeCompare(leastVersion, "en", { numeric: true }) >= 0) return undefined;
  return `${program} ${version} is too old: Khala needs ${leastVersion} or newer.`;
}
