import { HOST_PID_VARIABLE } from "../hosts/host-pid.ts";
import { shellQuote, WINDOWS } from "./machine.ts";
import type { Invocation, Machine } from "./setup.ts";

export const NOT_RUNNING = "Khala is not running in this session. `khala doctor` tells why.";

/**
 * `khala hook ARGS` as a line for the host's shell, which succeeds whatever state Khala's files are in: hosts take a
 * failing hook for a refusal of the prompt or the tool call. If Khala does not run, the line prints `fallback` as JSON,
 * once for each process of the host.
 */
export function hookLine(machine: Machine, args: readonly string[], fallback?: object): string {
  const line = machine.shellLine("hook", ...args);
  if (WINDOWS) return `try { ${line} 2>$null } catch {}; exit 0`;
  const once = `mkdir "\${TMPDIR:-/tmp}/khala-off-$PPID" 2>/dev/null`;
  const otherwise = fallback ? `{ ${once} && echo ${shellQuote(JSON.stringify(fallback))}; true; }` : "true";
  return `${HOST_PID_VARIABLE}=$PPID ${line} 2>/dev/null || ${otherwise}`;
}

/** How hosts run such a line. */
export function inShell(line: string): Invocation {
  return WINDOWS
    ? { command: "powershell", args: ["-NoProfile", "-Command", line] }
    : { command: "/bin/sh", args: ["-c", line] };
}
