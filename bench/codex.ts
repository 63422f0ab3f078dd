import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { type Figures, TABLES } from "./figures.ts";
import { idle } from "./hosted.ts";
import { Rpc, stop } from "./rpc.ts";
import { BRIEFING, NOTES, type Site } from "./site.ts";
import { type Cases, elapsed, time } from "./timing.ts";

const NOTE = NOTES[0] as string;

/** Each of Codex's hooks, as it calls the server. */
export async function measureCodex(site: Site, figures: Figures): Promise<void> {
  const { box, corpus, cwd } = site;
  const rpc = await Rpc.connect(box.start(cwd, ["mcp", "--host", "codex"]));
  const session = randomUUID();
  const hook = (event: string, fields: object = {}, threadId: string = session): Promise<string> =>
    rpc.call("hook", { hook_event_name: event, session_id: session, cwd, ...fields }, { threadId });
  const read = (): Promise<string> =>
    hook("PostToolUse", { tool_name: "Bash", tool_input: { command: `cat ${NOTE}` } });
  const patch = { tool_name: "apply_patch", tool_input: { command: `*** Begin Patch\n*** Update File: ${NOTE}\n` } };
  const cases: Cases = {
    "after a tool, no news": { run: async () => assert.equal(await read(), "") },
    "after a tool, with news": {
      before: () => site.makeNews(),
      run: async (id) => assert.ok((await read()).includes(id)),
      least: 15,
      most: 15,
    },
    "before a patch": { run: () => hook("PreToolUse", patch) },
    "after a patch": { run: () => hook("PostToolUse", patch), most: 30 },
    prompt: { before: () => corpus.fresh().title, run: (prompt) => hook("UserPromptSubmit", { prompt }) },
    "turn end": { run: () => hook("Stop") },
    interrupt: { run: () => hook("Interrupt") },
    "subagent start": {
      run: async () => assert.match(await hook("SubagentStart", {}, randomUUID()), BRIEFING),
      most: 3,
    },
    compact: { run: async () => assert.match(await hook("SessionStart", { source: "compact" }), BRIEFING), most: 3 },
  };
  try {
    const join = async (): Promise<void> =>
      assert.match(await hook("UserPromptSubmit", { prompt: "$khala me" }), BRIEFING);
    figures.set(TABLES.codex, "$khala NAME, the first", site.label, await elapsed(join));
    await idle(site.size);
    for (const [row, each] of Object.entries(cases)) figures.set(TABLES.codex, row, site.label, await time(each));
    await hook("UserPromptSubmit", { prompt: "$khala leave" });
  } finally {
    await stop(rpc.child);
  }
}
