import type { CommandRun } from "../sessions/feature.ts";

/** A compiler's first error is at the start of its output, and a test run's failures are at the end. */
const KEPT_AT_EACH_END = 8000;

/** A finished command, with the whole lines at both ends of what it printed. */
export function commandRun(line: string, failed: boolean, output: string): CommandRun {
  if (output.length <= 2 * KEPT_AT_EACH_END) return { line, failed, output };
  const [start, end] = [output.slice(0, KEPT_AT_EACH_END), output.trimEnd().slice(-KEPT_AT_EACH_END)];
  // Half a line could pass for an error: "on EADDRINUSE" of "✓ retries on EADDRINUSE".
  const wholeLines = [
    start.includes("\n") ? start.slice(0, start.lastIndexOf("\n")) : start,
    end.slice(end.indexOf("\n") + 1),
  ];
  return { line, failed, output: wholeLines.join("\n") };
}
