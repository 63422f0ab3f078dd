import { spawn } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { hosts } from "../hosts/registry.ts";
import { Hub } from "../hub/hub.ts";

/** Answers one hook from standard input. It always succeeds: some hosts stop the tool call otherwise. */
export function runHook(hostName: string | undefined): void {
  try {
    const payload = JSON.parse(readFileSync(0, "utf8"));
    const answer = hosts
      .find(({ name }) => name === hostName)
      ?.answer?.(payload, new Hub({ longLived: false, startCheck }).handle);
    if (answer) writeFileSync(1, JSON.stringify(answer));
  } catch {
    // No answer is a valid answer.
  }
}

function startCheck(cwd: string): void {
  const options = { cwd, detached: true, stdio: "ignore", windowsHide: true } as const;
  spawn(process.execPath, [process.argv[1] as string, "overlaps", "--background"], options)
    .on("error", () => {})
    .unref();
}
