import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { expect, onTestFinished, test } from "vitest";
import { isRunning, markProcess } from "../../src/store/process.ts";
import { sandbox } from "../support/fixture.ts";
import { BIN } from "../support/sandbox.ts";

const OPENING = [
  {
    id: 1,
    method: "initialize",
    params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "t", version: "1" } },
  },
  { id: 2, method: "tools/call", params: { name: "join", arguments: { name: "auth" } } },
];

async function joinThrough(child) {
  for (const message of OPENING) child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  for await (const line of createInterface({ input: child.stdout })) if (JSON.parse(line).id === 2) return;
}

test.each([
  ["its input ends", (server) => server.stdin.end()],
  ["it is told to stop", (server) => server.kill("SIGTERM")],
  ["its terminal closes", (server) => server.kill("SIGHUP")],
])("the server exits and ends its session when %s", async (_, end) => {
  const box = sandbox();
  const root = box.repo();
  const server = box.start(root, ["mcp"]);
  onTestFinished(() => void server.kill("SIGKILL"));
  await joinThrough(server);
  end(server);
  await once(server, "exit");
  expect(box.json(root, "stream").stream.at(-1).m).toBe("Session ended.");
  expect(box.json(root, "join", "auth").session).toBe("auth");
});

test("a server whose build is removed still answers", async () => {
  const box = sandbox();
  const [root, build] = [box.repo(), box.folder("build")];
  cpSync(dirname(BIN), build, { recursive: true });
  const server = spawn(process.execPath, [join(build, "khala.cjs"), "mcp"], { cwd: root, env: box.env });
  onTestFinished(() => void server.kill("SIGKILL"));
  const answers = createInterface({ input: server.stdout })[Symbol.asyncIterator]();
  const ask = async (message) => {
    server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
    return (await answers.next()).value;
  };
  await ask(OPENING[0]);
  rmSync(build, { recursive: true });
  expect(await ask(OPENING[1])).toContain("This session is");
});

test("the server exits when its host is killed, though another process holds its input open", async () => {
  const box = sandbox();
  // The server reads the host's descriptor 3, which this test keeps open.
  const script = `const server = require("child_process").spawn(process.execPath, [process.argv[1], "mcp"], { stdio: [3, 1, 2] });
    console.error(server.pid);`;
  const host = spawn(process.execPath, ["-e", script, BIN], {
    cwd: box.repo(),
    env: box.env,
    stdio: ["ignore", "pipe", "pipe", "pipe"],
  });
  const server = markProcess(Number(String((await once(host.stderr, "data"))[0])));
  onTestFinished(() => void (isRunning(server) && process.kill(server.pid, "SIGKILL")));
  await joinThrough({ stdin: host.stdio[3], stdout: host.stdout });
  expect(isRunning(server)).toBe(true);
  host.kill("SIGKILL");
  await expect.poll(() => isRunning(server), { timeout: 30_000 }).toBe(false);
});
