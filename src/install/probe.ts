import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { messageOf } from "../errors.ts";
import type { Invocation } from "./setup.ts";

const PATIENCE_MS = 20_000;
const HELLO = { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name: "khala-doctor", version: "1" } };

/** Starts the server as a host would and asks for its tools. Returns what went wrong, if anything did. */
export async function probeServer({ command, args }: Invocation): Promise<string | undefined> {
  const server = spawn(command, args, { timeout: PATIENCE_MS, killSignal: "SIGKILL" });
  const send = (message: object): boolean => server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  // A server that has already ended is reported by its own last words.
  server.stdin.on("error", () => {});
  try {
    await once(server, "spawn");
    const complaint = text(server.stderr);
    send({ id: 1, method: "initialize", params: HELLO });
    for await (const line of createInterface(server.stdout)) {
      const { id, result, error } = JSON.parse(line);
      if (error) return String(error.message);
      if (id === 2) return result.tools.length > 0 ? undefined : "it offers no tools";
      send({ method: "notifications/initialized" });
      send({ id: 2, method: "tools/list" });
    }
    const lines = (await complaint).trim().split("\n");
    return lines.find((line) => /^\w*Error\b/.test(line)) ?? (lines[0] || "it gave no answer");
  } catch (error) {
    return messageOf(error);
  } finally {
    server.stdin.end();
  }
}
