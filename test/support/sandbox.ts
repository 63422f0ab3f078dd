import { execFileSync, spawn, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

export const ROOT = join(import.meta.dirname, "../..");
export const BIN = join(ROOT, "dist/khala.cjs");

/** For a folder that a running process writes to, where `rmSync` would now and then find a new file. */
export function removeAtOnce(folder: string) {
  const aside = mkdtempSync(join(dirname(folder), ".removed-"));
  renameSync(folder, join(aside, "folder"));
  rmSync(aside, { recursive: true });
}

/** A throwaway machine: its own HOME and TMPDIR, and an environment built from nothing. */
export class Sandbox {
  readonly dir: string;
  readonly home: string;
  readonly env: Record<string, string>;

  constructor(parent = tmpdir()) {
    this.dir = realpathSync.native(mkdtempSync(join(parent, "khala-")));
    this.home = this.folder("home");
    this.env = {
      HOME: this.home,
      USERPROFILE: this.home,
      TMPDIR: this.folder("tmp"),
      TEMP: this.folder("tmp"),
      PATH: process.env.PATH ?? "",
      LANG: "C.UTF-8",
      GIT_CONFIG_NOSYSTEM: "1",
      GIT_AUTHOR_NAME: "test",
      GIT_AUTHOR_EMAIL: "test@example.com",
      GIT_COMMITTER_NAME: "test",
      GIT_COMMITTER_EMAIL: "test@example.com",
    };
  }

  folder(name: string) {
    const path = join(this.dir, name);
    mkdirSync(path, { recursive: true });
    return path;
  }

  write(root: string, files: Record<string, string | Buffer>) {
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(join(root, name)), { recursive: true });
      writeFileSync(join(root, name), content);
    }
  }

  git(cwd: string, ...args: string[]) {
    return execFileSync("git", args, { cwd, env: this.env, encoding: "utf8", stdio: "pipe" }).trim();
  }

  /** A git repository on `main` with one commit. */
  repo(name = "project", files: Record<string, string | Buffer> = { "README.md": "A project\n" }) {
    const root = this.folder(name);
    this.write(root, files);
    this.git(root, "init", "-q", "-b", "main");
    this.git(root, "add", "-A");
    this.git(root, "commit", "-q", "-m", "Start");
    return root;
  }

  worktree(root: string, branch: string) {
    const path = join(this.dir, `worktree-${branch.replaceAll("/", "-")}`);
    this.git(root, "worktree", "add", "-q", "-b", branch, path);
    return path;
  }

  /** Runs the built CLI to its end. */
  khala(cwd: string, args: string[], options: { input?: string | Buffer; env?: Record<string, string> } = {}) {
    const env = { ...this.env, ...options.env };
    const settings = { cwd, env, input: options.input ?? "", encoding: "utf8", maxBuffer: 1 << 30 } as const;
    return spawnSync(process.execPath, [BIN, ...args], settings);
  }

  /** Runs the built CLI with `--json`, and throws if it fails. */
  json(cwd: string, ...args: string[]) {
    const { status, stdout, stderr } = this.khala(cwd, [...args, "--json"]);
    if (status !== 0) throw new Error(`khala ${args.join(" ")} exited with ${status}: ${stderr}`);
    return JSON.parse(stdout);
  }

  /** Starts the built CLI. The caller ends it. */
  start(cwd: string, args: string[], env: Record<string, string> = {}) {
    return spawn(process.execPath, [BIN, ...args], { cwd, env: { ...this.env, ...env } });
  }

  /** A spawned hook's background check may still be writing, and `rmSync` does not look for new files when it retries. */
  remove(tries = 50) {
    try {
      rmSync(this.dir, { recursive: true, force: true });
    } catch (error) {
      if (tries === 0) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 100);
      this.remove(tries - 1);
    }
  }
}
