import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { Sandbox } from "../test/support/sandbox.ts";
import { measureClaudeMem } from "./claude-mem.ts";
import type { Corpus } from "./corpus.ts";
import { type Figures, TABLES } from "./figures.ts";
import { Rpc, stop } from "./rpc.ts";
import { elapsed, residentMegabytes, time } from "./timing.ts";

const SIZE = 10_000;
const SERVER_MEMORY = "@modelcontextprotocol/server-memory";
/** Fixed, because claude-mem is kept from the network and from other processes by settings of this version. */
const PACKAGES = [`${SERVER_MEMORY}@2026.8.31`, "claude-mem@13.25.3", "bun@1.5.0"];

export interface Peer {
  box: Sandbox;
  modules: string;
  corpus: Corpus;
  size: number;
  record(column: string, value: number): void;
}

async function measureServerMemory({ box, modules, corpus, size, record }: Peer): Promise<void> {
  const entity = (name: string, body: string): object => ({ name, entityType: "insight", observations: [body] });
  const lines = Array.from({ length: size }, (_, number) => {
    const { title, body } = corpus.insight(number);
    return JSON.stringify({ type: "entity", ...entity(`${title} ${number}`, body) });
  });
  box.write(box.dir, { "memory.jsonl": lines.join("\n") });
  const env = { ...box.env, MEMORY_FILE_PATH: join(box.dir, "memory.jsonl") };
  const child = spawn(process.execPath, [join(modules, SERVER_MEMORY, "dist/index.js")], { env });
  try {
    const connecting = Rpc.connect(child);
    record("ready, ms", await elapsed(() => connecting));
    const rpc = await connecting;
    assert.match(await rpc.call("search_nodes", { query: corpus.message(0) }), /insight/);
    const write = (body: string): Promise<string> => rpc.call("create_entities", { entities: [entity(body, body)] });
    record("write, ms", await time({ before: () => corpus.fresh().body, run: write, least: 20 }));
    const search = (query: string): Promise<string> => rpc.call("search_nodes", { query });
    record("search, ms", await time({ before: () => corpus.query(), run: search, least: 20 }));
    record("resident, MB", residentMegabytes(child.pid));
  } finally {
    await stop(child);
  }
}

/** Installs the peers from npm, without their install scripts, into `folder` or a temporary one. */
export async function measurePeers(corpus: Corpus, figures: Figures, folder: string | undefined): Promise<void> {
  const box = new Sandbox();
  try {
    const prefix = folder ?? box.folder("peers");
    const modules = join(prefix, "node_modules");
    const quietly = ["--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"];
    if (!existsSync(modules)) execFileSync("npm", ["install", "--prefix", prefix, ...quietly, ...PACKAGES]);
    const peer = (row: string): Peer => {
      const record = (column: string, value: number): void => figures.set(TABLES.peers, row, column, value);
      return { box, modules, corpus, size: SIZE, record };
    };
    await measureServerMemory(peer("server-memory"));
    await measureClaudeMem(peer("claude-mem"));
  } finally {
    box.remove();
  }
}
