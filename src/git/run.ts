import { execFile, spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { hasCode, KhalaError } from "../errors.ts";
import { logError } from "../store/error-log.ts";

export interface GitOptions {
  readonly input?: string;
  readonly env?: Readonly<Record<string, string>>;
  /** latin1 carries file names that are not UTF-8 out of git and back in. */
  readonly encoding?: "utf8" | "latin1";
  /** The exit code 1 is an answer, such as "there are conflicts". */
  readonly mayDiffer?: boolean;
}

export type Git = (args: readonly string[], options?: GitOptions) => Promise<string>;

/** Settings under which git would run the user's programs, write beside their index or change its output. */
const OVERRIDES = [
  "core.fsmonitor=false",
  "core.hooksPath=/dev/null",
  "core.safecrlf=false",
  "core.splitIndex=false",
  "diff.suppressBlankEmpty=false",
  "log.follow=false",
  "log.showSignature=false",
].flatMap((setting) => ["-c", setting]);

const LIMITS = { maxBuffer: 256 << 20, timeout: 60_000, windowsHide: true };

/** Inside a git hook, GIT_DIR, GIT_INDEX_FILE and their like would point every command at the committing checkout. */
function environment(extra: GitOptions["env"]): NodeJS.ProcessEnv {
  // Windows would otherwise run a `git.exe` that the repository brought along. It asks this process, not the child.
  if (process.platform === "win32") process.env.NoDefaultCurrentDirectoryInExePath = "1";
  const inherited = Object.entries(process.env).filter(([name]) => !/^GIT_(?!CONFIG_|EXEC_PATH)/.test(name));
  return {
    ...Object.fromEntries(inherited),
    GIT_LITERAL_PATHSPECS: "1",
    GIT_NO_LAZY_FETCH: "1",
    GIT_OPTIONAL_LOCKS: "0",
    GIT_TERMINAL_PROMPT: "0",
    LC_ALL: "C",
    ...extra,
  };
}

interface Outcome {
  /** Undefined if git failed. */
  readonly output?: string;
  readonly failure?: string;
  /** Git ran out of time or was killed, so another try may go better. */
  readonly isCutShort?: boolean;
}

/** Runs git and waits for it, by default for as long as a hook may. */
export function runGit(
  cwd: string,
  args: readonly string[],
  {
    input = "",
    timeout = 2000,
    mayDiffer = false,
    encoding = "utf8",
  }: Omit<GitOptions, "env"> & { timeout?: number } = {},
): Outcome {
  const settings = { ...LIMITS, timeout, cwd, input, env: environment({}), encoding };
  const { status, stdout, stderr, error } = withoutLfsCopies(args, (lfs) =>
    spawnSync("git", [...OVERRIDES, ...lfs, ...args], settings),
  );
  if (status === 0 || (mayDiffer && status === 1)) return { output: stdout };
  const failure = causeOf(cwd, error, stderr);
  const isCutShort = status === null && !hasCode(error, "ENOENT");
  // Callers take a failure for "no", which a git that never finished has not said.
  if (isCutShort) logError(undefined, `get an answer from git in ${cwd}`, failure);
  return { failure, isCutShort };
}

/** Git may show a changed file to the filter of git LFS, which would keep a copy of it in the project for good. */
function withoutLfsCopies<T>(args: readonly string[], run: (settings: string[]) => T): T {
  if (!args.includes("status") && !args.includes("diff")) return run([]);
  let copies: string;
  try {
    copies = mkdtempSync(join(tmpdir(), "khala-lfs-"));
  } catch {
    // A sandbox may allow no writing, and the answer is needed all the same.
    return run([]);
  }
  try {
    return run(["-c", `lfs.storage=${copies}`]);
  } finally {
    rmSync(copies, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** Git's output, or undefined if it fails or takes longer than a hook may wait. */
export function askGit(cwd: string, args: readonly string[], input = ""): string | undefined {
  return runGit(cwd, args, { input }).output;
}

function causeOf(cwd: string, error: Error | undefined, stderr: string | null): string {
  if (hasCode(error, "ENOENT")) return existsSync(cwd) ? "git is not on the PATH" : "the folder is gone";
  return (
    stderr?.trim().split("\n")[0] ||
    `git ended with ${(error as NodeJS.ErrnoException | undefined)?.code ?? "no message"}`
  );
}

export function gitIn(cwd: string, baseEnv: GitOptions["env"] = {}): Git {
  return (args, { input = "", env, encoding = "utf8", mayDiffer = false } = {}) =>
    new Promise((resolve, reject) => {
      const settings = { ...LIMITS, cwd, encoding, env: environment({ ...baseEnv, ...env }) };
      const child = execFile("git", [...OVERRIDES, ...args], settings, (error, stdout, stderr) => {
        if (!error || (mayDiffer && error.code === 1)) return resolve(stdout);
        const cause = causeOf(cwd, error, stderr);
        const command = args.find((arg) => /^[a-z][a-z-]*$/.test(arg));
        reject(new KhalaError("unavailable", `git ${command} failed in ${cwd}: ${cause}`, { cause: error }));
      });
      // A git that exits early closes the pipe, and its exit code tells why.
      child.stdin?.on("error", () => {}).end(input, encoding);
    });
}

export function linesOf(output: string | undefined): string[] {
  return output?.split("\n").filter(Boolean) ?? [];
}

/** The input of `git log --stdin`, which has no limit on its length as a command line does. */
export function logInput(revisions: readonly string[], paths: readonly string[]): string {
  return [...revisions, "--", ...paths.filter((path) => !path.includes("\n")), ""].join("\n");
}
