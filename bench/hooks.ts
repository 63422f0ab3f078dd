import assert from "node:assert/strict";
import { answer } from "../src/hosts/gemini/answer.ts";
import { DELEGATE_TOOL, SERVER } from "../src/hosts/gemini/names.ts";
import { Hub } from "../src/hub/hub.ts";
import type { Figures } from "./figures.ts";
import { GeminiHooks } from "./gemini.ts";
import { FAILED_TESTS, PASSED_TESTS } from "./outputs.ts";
import { BRIEFING, NOTES, type Site } from "./site.ts";
import { CAREFUL, Spawner } from "./spawned.ts";
import type { Cases } from "./timing.ts";

const NOTE = NOTES[0] as string;
const LONG_SESSION_STEPS = 5000;
const TEST_LINE = "npm test 2>&1 | tail -200";

function everyKind(site: Site, hooks: GeminiHooks): Cases {
  const afterRead = (): string => hooks.afterRead(NOTE);
  return {
    "hook: not joined": { run: afterRead },
    "hook: /khala NAME": {
      before: () => hooks.command("leave"),
      run: () => assert.match(hooks.command("hooked"), BRIEFING),
    },
    "hook: after a tool, no news": { run: afterRead, ...CAREFUL },
    "hook: after a tool, with news": {
      before: () => site.makeNews(),
      run: (id) => assert.ok(afterRead().includes(id)),
    },
    "hook: before a harmless git command": { run: () => hooks.beforeShell("git status --short && git diff") },
    "hook: after a command that passes": { run: () => hooks.afterShell(TEST_LINE, PASSED_TESTS) },
    "hook: after a command's error": { run: () => hooks.afterShell(TEST_LINE, FAILED_TESTS) },
    "hook: before an edit": { run: () => hooks.beforeEdit(NOTE) },
    "hook: after an edit": { run: () => hooks.afterEdit(NOTE) },
    "hook: before a Khala tool": { run: () => hooks.event("BeforeTool", { mcp_context: { server_name: SERVER } }) },
    "hook: before a subagent": {
      before: () => hooks.event("AfterTool", { tool_name: DELEGATE_TOOL }),
      run: () => hooks.event("BeforeTool", { tool_name: DELEGATE_TOOL }),
    },
    "hook: prompt": { before: () => site.corpus.fresh().title, run: (prompt) => hooks.prompt(prompt) },
    "hook: turn end": { run: () => hooks.event("AfterAgent") },
    "hook: compact": { run: () => hooks.event("PreCompress", { trigger: "manual" }) },
    "hook: session end": { before: () => hooks.event("AfterAgent"), run: () => hooks.event("SessionEnd") },
    "hook: /khala leave": { before: () => hooks.command("hooked"), run: () => hooks.command("leave") },
  };
}

/** A day's work on 1,000 files, played in this process, since spawning each step would take minutes. */
function playLongSession(site: Site, id: string): void {
  const { handle } = new Hub({ longLived: false, startCheck: () => {} });
  const hooks = new GeminiHooks(id, site.cwd, (payload) => JSON.stringify(answer(payload, handle)));
  hooks.command(id);
  for (let step = 0; step < LONG_SESSION_STEPS; step++) {
    if (step % 25 === 0) hooks.prompt(site.corpus.message(step));
    if (step % 50 === 1) site.makeNews();
    if (step % 4 === 0) hooks.afterEdit(NOTES[step % NOTES.length] as string);
    else if (step % 4 === 1) hooks.afterShell(TEST_LINE, PASSED_TESTS);
    else hooks.afterRead(`src/file-${step % 2000}.ts`);
    if (step % 25 === 24) hooks.event("AfterAgent");
  }
}

export async function measureHooks(site: Site, figures: Figures): Promise<void> {
  const spawner = new Spawner(site.box, site.cwd);
  const hooksOf = (id: string, cwd: string): GeminiHooks => new GeminiHooks(id, cwd, (each) => spawner.hook(each));
  await spawner.measure(figures, site.label, everyKind(site, hooksOf("bench", site.cwd)));

  const measureQuiet = async (row: string, hooks: GeminiHooks): Promise<void> => {
    await spawner.measure(figures, site.label, { [row]: { run: () => hooks.afterRead(NOTE), ...CAREFUL } });
    hooks.command("leave");
  };
  const inWorktree = hooksOf("apart", site.box.worktree(site.cwd, `apart-${Date.now()}`));
  inWorktree.command("apart");
  await measureQuiet("hook: no news, in a worktree", inWorktree);
  // Its cost lies in the session's own files, whatever the store's size.
  if (site.size !== 10_000) return;
  const id = `late-${Date.now()}`;
  playLongSession(site, id);
  await measureQuiet("hook: no news, after 5,000 steps", hooksOf(id, site.cwd));
}
