import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { tryOrLog } from "../../store/error-log.ts";

/** The command line that a process was started with. On macOS an argument with spaces comes in pieces; Windows gives none. */
export function argumentsOf(pid: number): string[] {
  const read = (): string[] => {
    if (process.platform === "win32") return [];
    if (process.platform === "linux") return readFileSync(`/proc/${pid}/cmdline`, "utf8").split("\0");
    return execFileSync("ps", ["-ww", "-o", "args=", "-p", `${pid}`], { encoding: "utf8" })
      .trim()
      .split(" ");
  };
  return tryOrLog(undefined, "read Claude Code's command line", read) ?? [];
}

export function optionValue(args: readonly string[], ...options: string[]): string | undefined {
  const at = args.findIndex((word) => options.includes(word));
  return at < 0 ? undefined : args[at + 1];
}
