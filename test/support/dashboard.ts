import { once } from "node:events";
import { createInterface } from "node:readline";
import type { Sandbox } from "./sandbox.ts";

export const CHROMIUM = process.env.CHROMIUM ?? "/usr/bin/chromium";

/** Starts `khala ui` on a free port. The caller stops it. */
export async function startDashboard(box: Sandbox, cwd: string, args = ["--port", "0", "--no-open"], env = {}) {
  const child = box.start(cwd, ["ui", "--json", "--as", "me", ...args], env);
  const ended = once(child, "close");
  let errors = "";
  child.stderr.on("data", (text) => {
    errors += text;
  });
  for await (const line of createInterface(child.stdout)) {
    const { url, token }: { url: string; token: string } = JSON.parse(line);
    const stop = async () => {
      child.kill();
      await ended;
    };
    return { url, token, pid: child.pid as number, port: Number(new URL(url).port), stop, errors: () => errors };
  }
  await ended;
  throw new Error(`khala ui did not start: ${errors}`);
}
