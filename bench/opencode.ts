import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { join } from "node:path";
import type { Part, PluginInput } from "../src/hosts/opencode/v1/api.ts";
import { server } from "../src/hosts/opencode/v1/plugin.ts";
import { type Figures, TABLES } from "./figures.ts";
import { idle } from "./hosted.ts";
import { BRIEFING, NOTES, type Site } from "./site.ts";
import { type Cases, elapsed, time } from "./timing.ts";

/** Each of the plugin's hooks, called in this process as OpenCode calls them in its own. */
export async function measureOpenCode(site: Site, figures: Figures): Promise<void> {
  const sessionID = randomUUID();
  const record = ({ path }: { path: { id: string } }): object => ({
    data: { directory: site.cwd, parentID: path.id === sessionID ? undefined : sessionID },
  });
  const client = { session: { get: record, messages: () => ({}) }, tui: { showToast: () => {} } };
  const hooks = await server({ directory: site.cwd, client } as unknown as PluginInput);

  const message = async (parts: Part[], from: string = sessionID): Promise<string> => {
    const numbered = parts.map((part, at) => ({ ...part, id: `part-${at}` }));
    await hooks["chat.message"]({ sessionID: from }, { message: { id: "message" }, parts: numbered });
    return numbered[parts.length]?.text ?? "";
  };
  const command = async (words: string): Promise<string> => {
    const parts = [{ type: "text", text: "" }];
    await hooks["command.execute.before"]({ command: "khala", arguments: words }, { parts });
    return message(parts);
  };
  const args = { filePath: join(site.cwd, NOTES[0] as string) };
  const after = async (tool: string): Promise<string> => {
    const result = { output: "" };
    await hooks["tool.execute.after"]({ tool, sessionID, args }, result);
    return result.output;
  };
  const event = (type: string): Promise<void> => hooks.event({ event: { type, properties: { sessionID } } });
  const cases: Cases = {
    "after a tool, no news": { run: async () => assert.equal(await after("read"), "") },
    "after a tool, with news": {
      before: () => site.makeNews(),
      run: async (id) => assert.ok((await after("read")).includes(id)),
      least: 15,
      most: 15,
    },
    "before an edit": { run: () => hooks["tool.execute.before"]({ tool: "edit", sessionID }, { args }) },
    "after an edit": { run: () => after("edit"), most: 30 },
    "before a command": { run: () => hooks["shell.env"]({ sessionID }, { env: {} }) },
    prompt: { before: () => site.corpus.fresh().title, run: (text) => message([{ type: "text", text }]) },
    "turn end": { run: () => event("session.idle") },
    "subagent start": {
      run: async () => assert.match(await message([{ type: "text", text: "Look" }], randomUUID()), BRIEFING),
      most: 3,
    },
    "compact, and the step after": {
      run: async () => assert.match(await event("session.compacted").then(() => after("read")), BRIEFING),
      most: 3,
    },
  };
  try {
    const joining = async (): Promise<void> => assert.match(await command("me"), BRIEFING);
    figures.set(TABLES.opencode, "/khala NAME", site.label, await elapsed(joining));
    await idle(site.size);
    for (const [row, each] of Object.entries(cases)) figures.set(TABLES.opencode, row, site.label, await time(each));
  } finally {
    await command("leave");
  }
}
