import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, symlinkSync } from "node:fs";
import { Agent, request } from "node:http";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { ClaudeModel } from "../test/support/claude-model.ts";
import type { Peer } from "./peers.ts";
import { Rpc, stop } from "./rpc.ts";
import { elapsed, residentMegabytes, time } from "./timing.ts";

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

/**
 * Left alone, claude-mem sends telemetry, downloads a vector database, takes a fixed port, calls the real `claude` and
 * ends processes that it takes for its own orphans. With only Node and Bun on its PATH it can do none of the last two.
 */
function confine({ box, modules }: Peer, port: number, modelUrl: string): Record<string, string> {
  const bin = box.folder("home/.bun/bin");
  const build = readdirSync(join(modules, "@oven")).sort()[0] as string;
  symlinkSync(join(modules, "@oven", build, "bin/bun"), join(bin, "bun"));
  symlinkSync(process.execPath, join(bin, "node"));
  const settings = {
    CLAUDE_MEM_WORKER_PORT: `${port}`,
    CLAUDE_MEM_CHROMA_ENABLED: "false",
    CLAUDE_MEM_TRANSCRIPTS_ENABLED: "false",
    CLAUDE_CODE_PATH: join(bin, "no-claude"),
  };
  box.write(box.home, {
    ".claude-mem/settings.json": JSON.stringify(settings),
    ".claude-mem/.env": `ANTHROPIC_BASE_URL=${modelUrl}\nANTHROPIC_API_KEY=dummy\n`,
  });
  return {
    ...box.env,
    ...settings,
    PATH: bin,
    DO_NOT_TRACK: "1",
    CLAUDE_PLUGIN_ROOT: join(modules, "claude-mem/plugin"),
  };
}

/** Its worker is called directly, which is the fastest way in. Vector search and the observing model are off. */
export async function measureClaudeMem(peer: Peer): Promise<void> {
  const { box, modules, corpus, size, record } = peer;
  const [port, model, agent] = [await freePort(), await ClaudeModel.start(), new Agent({ keepAlive: true })];
  const options = { env: confine(peer, port, model.url), cwd: box.repo() };
  const script = (name: string): string => join(modules, "claude-mem/plugin/scripts", name);
  const ask = async (path: string, body?: object): Promise<string> => {
    const [method, headers] = [body ? "POST" : "GET", { "content-type": "application/json" }];
    const sent = request({ host: "127.0.0.1", port, path, agent, method, headers }).end(JSON.stringify(body));
    const [response] = await once(sent, "response");
    const answer = await text(response);
    assert.equal(response.statusCode, 200, answer);
    return answer;
  };
  const save = ({ title, body }: { title: string; body: string }): Promise<string> =>
    ask("/api/memory/save", { title, text: body, project: "project" });

  const children = [spawn("bun", [script("worker-service.cjs"), "--daemon"], options)];
  try {
    const whenReady = async (tries = 2000): Promise<unknown> =>
      ask("/api/readiness").catch((error) =>
        tries ? sleep(10).then(() => whenReady(tries - 1)) : Promise.reject(error),
      );
    record("ready, ms", await elapsed(whenReady));
    for (let number = 0; number < size; number++) await save(corpus.insight(number));
    record("write, ms", await time({ before: () => corpus.fresh(), run: save, least: 200 }));
    const search = (query: string): Promise<string> => ask(`/api/search?query=${encodeURIComponent(query)}`);
    assert.match(await search(corpus.message(0).match(/\p{L}{4,}/u)?.[0] ?? ""), /Found \d+/);
    record("search, ms", await time({ before: () => corpus.query(), run: search, least: 300 }));

    const server = spawn(process.execPath, [script("mcp-server.cjs")], options);
    children.push(server);
    const rpc = await Rpc.connect(server);
    const viaMcp = (query: string): Promise<string> => rpc.call("search", { query });
    record("search through MCP, ms", await time({ before: () => corpus.query(), run: viaMcp, least: 300 }));
    record(
      "resident, MB",
      children.reduce((sum, { pid }) => sum + residentMegabytes(pid), 0),
    );

    const call = { tool_name: "Read", tool_input: { file_path: "README.md" }, tool_response: "A project" };
    const input = JSON.stringify({ session_id: "bench", cwd: options.cwd, hook_event_name: "PostToolUse", ...call });
    const hook = [script("bun-runner.js"), script("worker-service.cjs"), "hook", "claude-code", "observation"];
    record(
      "hook process, ms",
      await time({ run: () => execFileSync(process.execPath, hook, { ...options, input }), least: 5 }),
    );
  } finally {
    for (const child of children) await stop(child);
    agent.destroy();
    model.close();
  }
}
