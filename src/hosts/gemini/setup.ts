import { join, resolve } from "node:path";
import { stringify } from "smol-toml";
import { hookLine, inShell, NOT_RUNNING } from "../../install/hook-line.ts";
import type { Edit, HostSetup, Machine } from "../../install/setup.ts";
import type { Check } from "../../store/check.ts";
import { COMMAND_SUMMARY } from "../command-text.ts";
import { type Fields, record, texts } from "../payload.ts";
import { blockingSettings } from "../settings.ts";
import { COMMAND_PREFIX, DELEGATE_TOOL, EDIT_TOOLS, HOST, SERVER, SHELL_TOOL } from "./names.ts";

const HOOK_NAME = "khala";

/** A group that holds Khala's hook and no other, whatever launcher it names. */
const ONLY_KHALAS_HOOK = `"hooks":\\[\\{"type":"command","name":"${HOOK_NAME}","command":"(?:[^"\\\\]|\\\\.)*"[^{]*\\]`;

/** Each hook costs a process, so it matches only what Khala needs. */
const MATCHERS: Readonly<Record<string, string | undefined>> = {
  BeforeAgent: undefined,
  BeforeTool: `^(${[...EDIT_TOOLS, SHELL_TOOL, DELEGATE_TOOL, `mcp_${SERVER}_.*`].join("|")})$`,
  AfterTool: undefined,
  AfterAgent: undefined,
  PreCompress: "manual",
  SessionStart: "clear",
  SessionEnd: undefined,
};

function folder({ env, home }: Machine): string {
  return resolve(env.GEMINI_CLI_HOME || home, ".gemini");
}

function lineFor(machine: Machine, event: string): string {
  return hookLine(machine, [HOST], event === "BeforeAgent" ? { systemMessage: NOT_RUNNING } : undefined);
}

/** Plain settings, since an extension cannot spare the user a prompt for its tools. */
function edits(machine: Machine): Edit[] {
  const file = join(folder(machine), "settings.json");
  const server = { ...machine.launch("mcp", "--host", HOST), trust: true };
  const command = stringify({ description: COMMAND_SUMMARY, prompt: `${COMMAND_PREFIX} {{args}}` });
  return [
    { kind: "json-key", file, path: ["mcpServers", SERVER], value: server },
    ...Object.entries(MATCHERS).map(
      ([event, matcher]): Edit => ({
        kind: "json-item",
        file,
        path: ["hooks", event],
        value: {
          ...(matcher && { matcher }),
          hooks: [{ type: "command", name: HOOK_NAME, command: lineFor(machine, event), timeout: 15_000 }],
        },
        replaces: ONLY_KHALAS_HOOK,
      }),
    ),
    { kind: "file", file: join(folder(machine), "commands", "khala.toml"), text: command },
  ];
}

const SYSTEM_FOLDERS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: "/Library/Application Support/GeminiCli",
  win32: "C:\\ProgramData\\gemini-cli",
};

function blocks(settings: Fields): Record<string, boolean> {
  const [hooks, mcp] = [record(settings.hooksConfig), record(settings.mcp)];
  const allowed = texts(mcp.allowed);
  return {
    "hooksConfig.enabled": hooks.enabled === false,
    "hooksConfig.disabled": texts(hooks.disabled).includes(HOOK_NAME),
    "mcp.excluded": texts(mcp.excluded).includes(SERVER),
    "mcp.allowed": allowed.length > 0 && !allowed.includes(SERVER),
  };
}

function checks(machine: Machine): Check[] {
  const system = join(SYSTEM_FOLDERS[process.platform] ?? "/etc/gemini-cli", "settings.json");
  const files = new Set([
    machine.env.GEMINI_CLI_SYSTEM_SETTINGS_PATH || system,
    join(folder(machine), "settings.json"),
    resolve(".gemini", "settings.json"),
  ]);
  return [...files].flatMap((file) => blockingSettings(file, blocks));
}

export const setup: HostSetup = {
  title: "Gemini CLI",
  program: "gemini",
  leastVersion: "0.40.0",
  folder,
  edits,
  sampleHook: (machine, { id, cwd }) => ({
    via: "stdin",
    program: inShell(lineFor(machine, "BeforeAgent")),
    payload: { hook_event_name: "BeforeAgent", session_id: id, cwd, prompt: `${COMMAND_PREFIX} status` },
  }),
  steps: ["Start a new session in a folder that you trust, and type /khala NAME."],
  checks,
};
