import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { expect, onTestFinished, test } from "vitest";
import { project } from "../support/agents.ts";
import { BIN } from "../support/sandbox.ts";

const OWN_PROCESS_IDS = ["--user", "--map-root-user", "--pid", "--kill-child", "--mount-proc"];
const canUnshare = spawnSync("unshare", [...OWN_PROCESS_IDS, "true"]).status === 0;

test.skipIf(!canUnshare)(
  "in a container an idle session stays, and a killed one frees its name and claims",
  async () => {
    const { box, root, khala, agent } = project();
    const command = [...OWN_PROCESS_IDS, process.execPath, BIN, "mcp"];
    const server = spawn("unshare", command, { cwd: root, env: box.env });
    onTestFinished(() => void server.kill("SIGKILL"));
    const answers = createInterface(server.stdout);
    const ask = async (method, params) => {
      server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id: 1, method, params })}\n`);
      await once(answers, "line");
    };
    await ask("initialize", {
      protocolVersion: "2025-11-25",
      capabilities: {},
      clientInfo: { name: "a", version: "1" },
    });
    await ask("tools/call", { name: "join", arguments: { name: "auth" } });
    await ask("tools/call", { name: "claim", arguments: { paths: ["README.md"] } });

    const filesIn = (name) =>
      readdirSync(join(root, ".git/khala", name)).map((file) => join(root, ".git/khala", name, file));
    const age = (name, minutes) => {
      const then = new Date(Date.now() - minutes * 60_000);
      for (const file of filesIn(name)) utimesSync(file, then, then);
    };
    age("recent", 120);
    age("heartbeats", 120);
    const hasBeaten = () => filesIn("heartbeats").every((file) => Date.now() - statSync(file).mtimeMs < 60_000);
    await expect.poll(hasBeaten, { timeout: 60_000 }).toBe(true);
    expect([khala.sessions()[0].presence, khala.claims().length]).toEqual(["idle", 1]);

    server.kill("SIGKILL");
    await once(server, "close");
    age("recent", 1);
    age("heartbeats", 1);
    expect([khala.sessions()[0].presence, khala.claims()]).toEqual(["gone", []]);
    expect(agent("auth").joined.notice).toContain("joined as auth,");
  },
);
