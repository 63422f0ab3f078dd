import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { BIN, type Sandbox } from "../test/support/sandbox.ts";
import { elapsed, emptyScript } from "./timing.ts";

const FILES = 20_000;
const WORKTREES = 8;
const IDLE_MS = 10_000;

const nameOf = (file: number): string => `src/part-${file % 400}/file-${file}.ts`;
const textOf = (file: number, middle = "base"): string =>
  Array.from({ length: 30 }, (_, line) => `// ${file} ${line === 15 ? middle : line}\n`).join("");

/** A real server, called as Claude Code's hooks call it. */
async function startSession(box: Sandbox, cwd: string, name: string) {
  const args = [BIN, "mcp", "--host", "claude"];
  const transport = new StdioClientTransport({ command: process.execPath, args, cwd, env: box.env });
  const client = new Client({ name: "bench", version: "1" });
  await client.connect(transport);
  const hook = async (hook_event_name: string, fields: object): Promise<string> =>
    JSON.stringify(
      await client.callTool({ name: "hook", arguments: { hook_event_name, session_id: name, cwd, ...fields } }),
    );
  const used = (tool_name: string, file: number): Promise<string> =>
    hook("PostToolBatch", { tool_calls: [{ tool_name, tool_input: { file_path: nameOf(file) }, tool_response: "1" }] });
  await hook("UserPromptExpansion", { command_name: "khala", command_args: name });
  return {
    client,
    read: (file: number) => used("Read", file),
    /** Returns the time that its two hooks took. */
    async edit(file: number, text = name): Promise<number> {
      const before = await elapsed(() => hook("PreToolUse", { tool_name: "Edit", file_path: nameOf(file) }));
      box.write(cwd, { [nameOf(file)]: textOf(file, text) });
      return before + (await elapsed(() => used("Edit", file)));
    },
    /** Linux counts in hundredths of a second, for a process and then for its children. */
    cpuMs(of: "server" | "git"): number {
      const fields = readFileSync(`/proc/${transport.pid}/stat`, "utf8").split(") ")[1]?.split(" ") ?? [];
      const at = of === "server" ? 11 : 13;
      return 10 * (Number(fields[at]) + Number(fields[at + 1]));
    },
  };
}

async function sample(count: number, pause: number, measure: (round: number) => Promise<number>): Promise<number[]> {
  const times: number[] = [];
  for (let round = 0; round < count; round++) {
    times.push(await measure(round));
    await sleep(pause);
  }
  return times.sort((a, b) => a - b);
}

export async function measureCost(box: Sandbox): Promise<void> {
  const main = box.repo("large", Object.fromEntries(Array.from({ length: FILES }, (_, n) => [nameOf(n), textOf(n)])));
  const checkouts = Array.from({ length: WORKTREES }, (_, n) => box.worktree(main, `s${n}`));
  const sessions = await Promise.all(checkouts.map((checkout, n) => startSession(box, checkout, `s${n}`)));
  const [first, second] = sessions;
  if (!first || !second) return;
  const cpuMs = (of: "server" | "git"): number => sessions.reduce((sum, session) => sum + session.cpuMs(of), 0);
  const untilQuiet = async (): Promise<void> => {
    for (let before = -1; cpuMs("git") > before; await sleep(10_000)) before = cpuMs("git");
  };
  try {
    for (const [index, session] of sessions.entries()) {
      for (let file = 0; file < 10; file++) await session.edit(100 * (index + 1) + file);
    }
    await untilQuiet();

    const script = emptyScript(box);
    const emptyHook = await sample(15, 0, () => elapsed(() => spawnSync(process.execPath, [script], { env: box.env })));
    const reads = await sample(100, 50, (round) => elapsed(() => first.read(2000 + round)));
    const edits = await sample(50, 100, (round) => first.edit(100, `round ${round}`));
    const conflicts = await sample(10, 1000, async (round) => {
      await second.edit(5000 + round);
      await sleep(1000);
      return elapsed(async () => {
        await first.edit(5000 + round);
        for (
          const end = Date.now() + 30_000;
          !(await second.read(0)).includes("Merge conflict ahead");
          await sleep(10)
        ) {
          if (Date.now() > end) throw new Error("The conflict was not reported.");
        }
      });
    });
    const row = (times: number[]): object => {
      const median = (list: number[]): number => list[list.length >> 1] ?? 0;
      const figures = {
        "median ms": median(times),
        "worst ms": times.at(-1) ?? 0,
        "empty hooks": median(times) / median(emptyHook),
      };
      return Object.fromEntries(Object.entries(figures).map(([name, value]) => [name, Number(value.toFixed(2))]));
    };
    console.table({
      "an empty Node hook": row(emptyHook),
      "a read (one hook)": row(reads),
      "an edit (two hooks)": row(edits),
      "from an edit to the sibling's warning": row(conflicts),
    });

    await untilQuiet();
    const [servers, gits] = [cpuMs("server"), cpuMs("git")];
    await sleep(IDLE_MS);
    const used = `${cpuMs("server") - servers} ms of CPU in their servers and ${cpuMs("git") - gits} ms in git`;
    console.log(`In ${IDLE_MS / 1000} s, ${WORKTREES} idle sessions used ${used}.`);
  } finally {
    await Promise.all(sessions.map(({ client }) => client.close()));
  }
}
