import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { BIN, type Sandbox } from "../test/support/sandbox.ts";
import { FILES, LIVE, largeProject, nameOf, OLD, textOf } from "./overlap-project.ts";
import { elapsed } from "./timing.ts";

const STEP_MS = 5000;
const WINDOW_MS = 60_000;

type Session = Awaited<ReturnType<typeof startSession>>;

/** A real server, called as Claude Code's hooks call it. */
export async function startSession(box: Sandbox, cwd: string, name: string) {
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
    async edit(file: number, text = name): Promise<void> {
      await hook("PreToolUse", { tool_name: "Edit", file_path: nameOf(file) });
      box.write(cwd, { [nameOf(file)]: textOf(file, text) });
      await used("Edit", file);
    },
    command: () =>
      hook("PostToolBatch", { tool_calls: [{ tool_name: "Bash", tool_input: { command: "ls" }, tool_response: "1" }] }),
    /** Of the server and of every git that it has run. Linux counts in hundredths of a second. */
    cpuMs(): number {
      const fields = readFileSync(`/proc/${transport.pid}/stat`, "utf8").split(") ")[1]?.split(" ") ?? [];
      return 10 * fields.slice(11, 15).reduce((sum, ticks) => sum + Number(ticks), 0);
    },
  };
}

/** The CPU time of all sessions, hooks included, while each takes a step every 5 s. */
async function shareOfCore(sessions: Session[], step: (session: Session, index: number, round: number) => unknown) {
  const cpuMs = (): number => sessions.reduce((sum, session) => sum + session.cpuMs(), 0);
  const [before, start] = [cpuMs(), performance.now()];
  await Promise.all(
    sessions.map(async (session, index) => {
      for (let round = 0; round < WINDOW_MS / STEP_MS; round++) {
        await sleep(start + (round + index / LIVE) * STEP_MS - performance.now());
        await step(session, index, round);
      }
    }),
  );
  await sleep(start + WINDOW_MS - performance.now());
  return `${((100 * (cpuMs() - before)) / (performance.now() - start)).toFixed(1)}% of a core`;
}

/** Sorted, in ms. */
export async function timesToWarning(first: Session, second: Session): Promise<number[]> {
  const times: number[] = [];
  for (let file = 5000; file < 5011; file++) {
    await second.edit(file);
    await sleep(1000);
    const warned = async (): Promise<void> => {
      await first.edit(file);
      for (const end = Date.now() + 30_000; !(await second.read(0)).includes(nameOf(file)); await sleep(10)) {
        if (Date.now() > end) throw new Error("The conflict was not reported.");
      }
    };
    times.push(await elapsed(warned));
    await sleep(1000);
  }
  return times.sort((a, b) => a - b);
}

export async function measureCost(box: Sandbox, folder = box.folder("large")): Promise<void> {
  const checkouts = largeProject(box, folder);
  const sessions = await Promise.all(checkouts.map((checkout, n) => startSession(box, checkout, `s${n}`)));
  const print = (what: string, result: string): void => console.log(`${what.padEnd(44)}${result}`);
  const read = (session: Session, _: number, round: number): unknown => session.read(2000 + round);
  const edit = (session: Session, index: number, round: number): unknown =>
    session.edit(100 * (index + 1) + round, `${performance.now()}`);
  try {
    console.log(`${LIVE} sessions in worktrees of ${FILES} files, and ${OLD} worktrees without a session:`);
    print("Reading, in the first minute", await shareOfCore(sessions, read));
    print("Reading", await shareOfCore(sessions, read));
    const mixed = (session: Session, index: number, round: number): unknown =>
      (index + round) % 2 === 0 ? edit(session, index, round) : session.command();
    print("Edits and commands in turn", await shareOfCore(sessions, mixed));
    print("An edit at every step", await shareOfCore(sessions, edit));
    const times = await timesToWarning(...(sessions as [Session, Session]));
    print("From an edit to the sibling's warning", `${times[5]?.toFixed()} ms, at worst ${times.at(-1)?.toFixed()}`);
    await sleep(WINDOW_MS);
    print("Idle", await shareOfCore(sessions, () => undefined));
  } finally {
    await Promise.all(sessions.map(({ client }) => client.close()));
  }
}
