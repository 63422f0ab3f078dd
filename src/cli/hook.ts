import { spawn } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { hosts } from "../hosts/registry.ts";
import { Hub } from "../hub/hub.ts";
import { logError } from "../store/error-log.ts";

/** Answers one hook from standard input. It always succeeds: some hosts stop the tool call otherwise. */
export function runHook(hostName: string | undefined, hook?: string): void {
  try {
    const payload = JSON.parse(readFileSync(0, "utf8"));
    const answer = hosts
      .find(({ name }) => name === hostName)
      ?.answer?.(payload, new Hub({ longLived: false, hosts, startCheck }).handle, { hook });
    const lines = [answer ?? []].flat().map((line) => JSON.stringify(line));
    if (lines.length > 0) writeFileSync(1, lines.join("\n"));
  } catch (error) {
    logError(undefined, `answer a hook of ${hostName}`, error);
  }
}

function startCheck(cwd: string): void {
  const options = { cwd, detached: true, stdio: "ignore", windowsHide: true } as const;
  spawn(process.execPath, [process.argv[1] as string, "overlaps", "--background"], options)
    .on("error", (error) => logError(undefined, "start the check for conflicts", error))
    .unref();
}
