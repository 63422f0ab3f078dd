import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { messageOf } from "../errors.ts";
import type { Invocation, SampleHook } from "./setup.ts";

const PATIENCE_MS = 20_000;
const HELLO = { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name: "khala-doctor", version: "1" } };
/** Either shows that the command arrived. A fault of the project has a check of its own. */
const STATUS_ANSWER = /Live sessions: |The Khala command failed/;

/** Starts the server as a host would and asks for its tools. Returns what went wrong, if anything did. */
export function probeServer(server: Invocation): Promise<string | undefined> {
  return faultOf(async () => {
    const { tools } = await ask<{ tools: unknown[] }>(server, { method: "tools/list" });
    if (tools.length === 0) throw new Error("it offers no tools");
  });
}

/** Sends the hook the way the host would. Returns what went wrong, if anything did. */
export function probeHook({ via, program, payload }: SampleHook): Promise<string | undefined> {
  return faultOf(async () => {
    const call = { method: "tools/call", params: { name: "hook", arguments: payload } };
    const answer = via === "mcp" ? JSON.stringify(await ask(program, call)) : await run(program, payload);
    if (!STATUS_ANSWER.test(answer)) throw new Error(`the answer was ${answer.trim().slice(0, 400) || "empty"}`);
  });
}

const faultOf = (probe: () => Promise<void>): Promise<string | undefined> => probe().then(() => undefined, messageOf);

async function start({ command, args }: Invocation): Promise<ChildProcessWithoutNullStreams> {
  const child = spawn(command, args, { timeout: PATIENCE_MS, killSignal: "SIGKILL", windowsHide: true });
  // A program that ends without reading is reported by what it printed.
  child.stdin.on("error", () => {});
  await once(child, "spawn");
  return child;
}

function causeIn(stderr: string): Error {
  const lines = stderr.trim().split("\n");
  return new Error(lines.find((line) => /^\w*Error\b/.test(line)) ?? (lines[0] || "it gave no answer"));
}

async function run(program: Invocation, input: object): Promise<string> {
  const child = await start(program);
  child.stdin.end(JSON.stringify(input));
  const [stdout, stderr] = await Promise.all([text(child.stdout), text(child.stderr)]);
  if (!stdout) throw causeIn(stderr);
  return stdout;
}

/** The result of one request to a newly started MCP server. */
async function ask<Result>(program: Invocation, request: object): Promise<Result> {
  const server = await start(program);
  const send = (message: object): boolean => server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  try {
    const stderr = text(server.stderr);
    send({ id: 1, method: "initialize", params: HELLO });
    for await (const line of createInterface(server.stdout)) {
      const { id, result, error } = JSON.parse(line);
      if (error) throw new Error(String(error.message));
      if (id === 2) return result;
      if (id !== 1) continue;
      send({ method: "notifications/initialized" });
      send({ id: 2, ...request });
    }
    throw causeIn(await stderr);
  } finally {
    server.stdin.end();
  }
}
