import assert from "node:assert/strict";
import { once } from "node:events";
import { join } from "node:path";
import { COMMAND_PREFIX, DELEGATE_TOOL, SERVER } from "../src/hosts/gemini/names.ts";
import { type Figures, TABLES } from "./figures.ts";
import { stop } from "./rpc.ts";
import { BRIEFING, NOTES, type Site } from "./site.ts";
import { type Cases, timeBesideNode } from "./timing.ts";

/** Runs for the rows that have a target. */
const CAREFUL = { least: 21, most: 21 };

function runner({ box, cwd }: Site): (args: string[], input?: string) => string {
  return (args, input) => {
    const { status, stdout, stderr } = box.khala(cwd, args, { input });
    assert.equal(status, 0, `khala ${args.join(" ")}: ${stderr}${stdout.slice(-500)}`);
    return stdout;
  };
}

function commands(site: Site): Cases {
  const { box, corpus, cwd, khala, size } = site;
  const run = runner(site);
  const plain = (line: string): Cases => ({ [line]: { run: () => run(line.split(" ")) } });
  const mine = (): string => khala.as("me").share(corpus.fresh()).id;
  const untilOutput = async (args: string[]): Promise<void> => {
    const child = box.start(cwd, args);
    await Promise.race([once(child.stdout, "data"), once(child, "exit").then(() => assert.fail(`${args} ended`))]);
    await stop(child);
  };
  return {
    ...Object.assign({}, ...["--version", "--help", "insights", "stream", "status", "overlaps", "auto"].map(plain)),
    search: { before: () => corpus.query(), run: (query) => run(["search", query]), ...(size <= 10_000 && CAREFUL) },
    brief: { run: () => run(["brief", "--as", "me"]) },
    "news, none": { run: () => run(["news", "--as", "me"]), ...CAREFUL },
    "news, one": {
      before: () => site.makeNews(),
      run: (id) => assert.ok(run(["news", "--as", "me"]).includes(id)),
      ...CAREFUL,
    },
    log: { before: () => corpus.fresh().title, run: (message) => run(["log", "--as", "me", "--", message]) },
    share: {
      before: () => corpus.fresh(),
      run: ({ title, body }) => run(["share", "--as", "me", "--", title, body]),
      ...CAREFUL,
    },
    retract: { before: mine, run: (id) => run(["retract", id, "It was wrong.", "--as", "me"]) },
    claim: { before: () => khala.as("me").release(), run: () => run(["claim", "jottings", "--as", "me"]) },
    leave: { before: () => khala.join("guest"), run: () => run(["leave", "--as", "guest"]) },
    join: { before: () => khala.as("me").leave(), run: () => run(["join", "me", corpus.query()]) },
    "watch, to the first line": { run: () => untilOutput(["watch"]) },
    "ui, to the link": { run: () => untilOutput(["ui", "--no-open", "--port", "0", "--as", "user"]) },
    ...plain("sync status"),
  };
}

const UNKNOWN_ERROR = `FAIL test/ledger.test.ts > settles a batch
TypeError: Cannot read properties of undefined (reading 'settledAt')
    at settle (src/ledger.ts:41:9)
Tests  1 failed | 11 passed (12)`;

function spawnedHooks(site: Site): Cases {
  const run = runner(site);
  const hook = (event: string, fields: object = {}): string =>
    run(["hook", "gemini"], JSON.stringify({ hook_event_name: event, session_id: "bench", cwd: site.cwd, ...fields }));
  const tool_input = { file_path: join(site.cwd, NOTES[0] as string) };
  const afterTool = (): string => hook("AfterTool", { tool_name: "read_file", tool_input, tool_response: {} });
  const afterCommand = (llmContent: string): string =>
    hook("AfterTool", {
      tool_name: "run_shell_command",
      tool_input: { command: "npm test 2>&1 | tail -40" },
      tool_response: { llmContent },
    });
  const command = (words: string): string => hook("BeforeAgent", { prompt: `${COMMAND_PREFIX} ${words}` });
  return {
    "hook: not joined": { run: afterTool },
    "hook: /khala NAME": { before: () => command("leave"), run: () => assert.match(command("hooked"), BRIEFING) },
    "hook: after a tool, no news": { run: afterTool, ...CAREFUL },
    "hook: after a command that passes": { run: () => afterCommand("Tests  12 passed (12)") },
    "hook: after a command's error": { run: () => afterCommand(UNKNOWN_ERROR) },
    "hook: after a tool, with news": {
      before: () => site.makeNews(),
      run: (id) => assert.ok(afterTool().includes(id)),
    },
    "hook: after an edit": { run: () => hook("AfterTool", { tool_name: "replace", tool_input, tool_response: {} }) },
    "hook: before a Khala tool": { run: () => hook("BeforeTool", { mcp_context: { server_name: SERVER } }) },
    "hook: before a subagent": {
      before: () => hook("AfterTool", { tool_name: DELEGATE_TOOL }),
      run: () => hook("BeforeTool", { tool_name: DELEGATE_TOOL }),
    },
    "hook: before an edit": { run: () => hook("BeforeTool", { tool_name: "replace", tool_input }) },
    "hook: prompt": { before: () => site.corpus.fresh().title, run: (prompt) => hook("BeforeAgent", { prompt }) },
    "hook: turn end": { run: () => hook("AfterAgent") },
    "hook: compact": { run: () => hook("PreCompress", { trigger: "manual" }) },
    "hook: session end": { before: () => hook("AfterAgent"), run: () => hook("SessionEnd") },
    "hook: /khala leave": { before: () => command("hooked"), run: () => command("leave") },
  };
}

/** These read or rewrite both files whole, or set up the sandbox's home. */
function upkeep(site: Site): Cases {
  const run = runner(site);
  return {
    install: { run: () => run(["install", "claude"]) },
    // It exits with 1 where it finds no client on the PATH.
    doctor: { run: () => assert.ok(JSON.parse(site.box.khala(site.cwd, ["doctor", "--json"]).stdout)) },
    uninstall: { before: () => run(["install", "claude"]), run: () => run(["uninstall"]) },
    "restore, nothing lost": { run: () => run(["restore"]) },
    purge: { before: () => site.makeNews(), run: (id) => run(["purge", id, "--yes"]) },
  };
}

async function measure(site: Site, figures: Figures, cases: Cases, most = 3): Promise<void> {
  for (const [row, command] of Object.entries(cases)) {
    const { ms, starts } = await timeBesideNode(site.box, { most, ...command });
    figures.set(TABLES.cli, row, site.label, ms);
    figures.set(TABLES.starts, row, site.label, starts);
    if (row === "--version") figures.set(TABLES.cli, "(an empty Node start)", site.label, ms / starts);
  }
}

export async function measureCommands(site: Site, figures: Figures): Promise<void> {
  site.khala.join("me", site.corpus.query());
  await measure(site, figures, commands(site));
  site.khala.as("me").leave();
  await measure(site, figures, spawnedHooks(site));
}

export function measureUpkeep(site: Site, figures: Figures): Promise<void> {
  return measure(site, figures, upkeep(site), site.size > 10_000 ? 1 : 3);
}
