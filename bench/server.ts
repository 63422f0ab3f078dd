import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { type Figures, TABLES } from "./figures.ts";
import { type Hosted, idle, withServer } from "./hosted.ts";
import { FAILED_TESTS, PASSED_TESTS } from "./outputs.ts";
import { Rpc, stop } from "./rpc.ts";
import { BRIEFING, NOTES, type Site } from "./site.ts";
import { type Cases, elapsed, time } from "./timing.ts";

const NOTE = NOTES[0] as string;

function hooks(server: Hosted, site: Site): Cases {
  const { corpus, cwd, size } = site;
  let number = 0;
  return {
    "(an event that Khala ignores)": { run: () => server.hook("Notification") },
    "after tools, no news": { run: async () => assert.equal(await server.afterTool("Read", NOTE), ""), least: 500 },
    "after tools, a file with insights": {
      before: () => corpus.insight((number++ * 7919) % size).paths[0],
      run: (path) => server.afterTool("Read", path),
      most: 30,
    },
    "before an edit": { run: () => server.hook("PreToolUse", { tool_name: "Edit", file_path: join(cwd, NOTE) }) },
    "after an edit": { run: () => server.afterTool("Edit", NOTE), most: 30 },
    "before a harmless git command": { run: () => server.beforeShell("git status --short && git diff") },
    "after a command that passes": { run: () => server.afterShell("npm test", PASSED_TESTS) },
    "after a command's error": { run: () => server.afterShell("npm test", `Exit code 1\n${FAILED_TESTS}`) },
    "before a Khala tool": { run: () => server.approve() },
    prompt: { before: () => corpus.fresh().title, run: (prompt) => server.hook("UserPromptSubmit", { prompt }) },
    "turn end": { run: () => server.hook("Stop") },
    "status line": { run: () => server.hook("Glance") },
    "/khala status": { run: () => server.command("status") },
    "after tools, with news": {
      before: () => site.makeNews(),
      run: async (id) => assert.ok((await server.afterTool("Read", NOTE)).includes(id)),
      most: 15,
    },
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
  const search = { before: () => corpus.query(), run: (query: string) => server.tool("recall", { query }), least: 300 };
  const message = {
    before: () => `${corpus.message(number)} (${number++})`,
    run: (message: string) => server.tool("share", { message }),
    least: 300,
  };
  const insight = {
    before: () => corpus.unlike(size),
    run: async (draft: object) => assert.ok(await share(draft)),
    least: writes,
    most: writes,
  };
  return {
    "recall, a query": search,
    "recall, a path": { before: () => corpus.fresh().paths[0], run: (path) => server.tool("recall", { path }) },
    "recall, the newest": { run: () => server.tool("recall", {}) },
    "recall, with the stream": {
      before: () => corpus.query(),
      run: (query) => server.tool("recall", { query, stream: true }),
      least: 30,
    },
    "share, a message": message,
    "share, an insight": insight,
    "share, an insight close to another": { ...insight, before: () => corpus.like(size) },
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

/** The tool that a client without hooks calls in place of the command. */
async function timeJoin({ box, cwd, corpus }: Site): Promise<number> {
  const rpc = await Rpc.connect(box.start(cwd, ["mcp"]));
  try {
    return await elapsed(async () =>
      assert.match(await rpc.call("join", { name: "me", task: corpus.query() }), BRIEFING),
    );
  } finally {
    await stop(rpc.child);
  }
}

export async function measureServer(site: Site, figures: Figures): Promise<void> {
  figures.set(TABLES.tools, "join, the first", site.label, await timeJoin(site));
  await withServer(site, async (server) => {
    const record = (table: string, row: string, ms: number): void => figures.set(table, row, site.label, ms);
    record(TABLES.hooks, "after tools, not joined", await time({ run: () => server.afterTool("Read", NOTE) }));
    const joining = async (): Promise<void> =>
      assert.match(await server.command(`me ${site.corpus.query()}`), BRIEFING);
    record(TABLES.hooks, "/khala NAME, the first", await elapsed(joining));
    record(TABLES.hooks, "after tools, the first", await elapsed(() => server.afterTool("Read", NOTE)));
    await idle(site.size);
    for (const [row, hook] of Object.entries(hooks(server, site))) record(TABLES.hooks, row, await time(hook));
    for (const [row, tool] of Object.entries(tools(server, site))) record(TABLES.tools, row, await time(tool));
  });
}
