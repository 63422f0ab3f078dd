import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { type Figures, TABLES } from "./figures.ts";
import { type Hosted, idle, withServer } from "./hosted.ts";
import { NOTES, type Site } from "./site.ts";
import { type Case, elapsed, time } from "./timing.ts";

const NOTE = NOTES[0] as string;

// biome-ignore lint/suspicious/noExplicitAny: each case prepares a value of its own type.
export type Cases = Record<string, Case<any>>;

function quietHooks(server: Hosted, { corpus, cwd, size }: Site): Cases {
  let number = 0;
  return {
    "after tools, no news": { run: async () => assert.equal(await server.afterTool("Read", NOTE), ""), least: 500 },
    "after tools, a file with insights": {
      before: () => corpus.insight((number++ * 7919) % size).paths[0],
      run: (path) => server.afterTool("Read", path),
      most: 30,
    },
    "before an edit": { run: () => server.hook("PreToolUse", { tool_name: "Edit", file_path: join(cwd, NOTE) }) },
    "after an edit": { run: () => server.afterTool("Edit", NOTE), most: 30 },
    "before a Khala tool": { run: () => server.approve() },
    prompt: { before: () => corpus.fresh().title, run: (prompt) => server.hook("UserPromptSubmit", { prompt }) },
    "turn end": { run: () => server.hook("Stop") },
    "status line": { run: () => server.hook("Glance") },
    "/khala status": { run: () => server.command("status") },
    "subagent start": { run: () => server.hook("SubagentStart", { agent_id: randomUUID() }), most: 5 },
    compact: { run: () => server.hook("SessionStart", { source: "compact" }), most: 5 },
    clear: { run: () => server.clear().then(() => server.hook("SessionStart", { source: "clear" })), most: 5 },
  };
}

function tools(server: Hosted, { corpus, size }: Site): Cases {
  const share = async (input: object): Promise<string | undefined> =>
    /Insight (\w+) recorded/.exec(await server.tool("share", input))?.[1];
  const writes = Math.min(200, size / 10);
  let number = 0;
  return {
    "recall, a query": { before: () => corpus.query(), run: (query) => server.tool("recall", { query }), least: 300 },
    "recall, a path": { before: () => corpus.fresh().paths[0], run: (path) => server.tool("recall", { path }) },
    "recall, the newest": { run: () => server.tool("recall", {}) },
    "recall, with the stream": {
      before: () => corpus.query(),
      run: (query) => server.tool("recall", { query, stream: true }),
    },
    "share, a message": {
      before: () => `${corpus.message(number)} (${number++})`,
      run: (message) => server.tool("share", { message }),
      least: 300,
    },
    "share, an insight": {
      before: () => corpus.fresh(),
      run: async (insight) => assert.ok(await share(insight)),
      least: writes,
      most: writes,
    },
    "share, a retraction": {
      before: () => share(corpus.fresh()),
      run: (retracts) => server.tool("share", { retracts, message: "It no longer holds." }),
      most: 5,
    },
    claim: {
      before: () => server.tool("claim", { release: true }),
      run: () => server.tool("claim", { paths: ["jottings"] }),
      most: 20,
    },
  };
}

export function measureServer(site: Site, figures: Figures): Promise<void> {
  return withServer(site, async (server) => {
    const record = (table: string, row: string, ms: number): void => figures.set(table, row, site.label, ms);
    record(TABLES.hooks, "after tools, not joined", await time({ run: () => server.afterTool("Read", NOTE) }));
    const joining = async (): Promise<void> => assert.match(await server.command(`me ${site.corpus.query()}`), /past-/);
    record(TABLES.hooks, "/khala NAME, the first", await elapsed(joining));
    await idle(site.size);
    const news: Case<string> = {
      before: () => site.makeNews(),
      run: async (id) => assert.ok((await server.afterTool("Read", NOTE)).includes(id)),
      most: 15,
    };
    for (const [row, hook] of Object.entries(quietHooks(server, site))) record(TABLES.hooks, row, await time(hook));
    record(TABLES.hooks, "after tools, with news", await time(news));
    for (const [row, tool] of Object.entries(tools(server, site))) record(TABLES.tools, row, await time(tool));
  });
}
