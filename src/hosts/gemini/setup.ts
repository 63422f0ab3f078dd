import { existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { parse } from "jsonc-parser";
import { stringify } from "smol-toml";
import type { Edit, HostSetup, Machine } from "../../install/setup.ts";
import type { Check } from "../../store/check.ts";
import { COMMAND_SUMMARY } from "../command-text.ts";
import { record, texts } from "../payload.ts";
import { COMMAND_PREFIX, DELEGATE_TOOL, EDIT_TOOLS, HOST, SERVER } from "./names.ts";

const HOOK_NAME = "khala";

/** Each hook costs a process, so it matches only what Khala needs. */
const MATCHERS: Readonly<Record<string, string | undefined>> = {
  BeforeAgent: undefined,
  BeforeTool: `^(${[...EDIT_TOOLS, DELEGATE_TOOL, `mcp_${SERVER}_.*`].join("|")})$`,
  AfterTool: undefined,
  AfterAgent: undefined,
  PreCompress: "manual",
  SessionStart: "clear",
  SessionEnd: undefined,
};

function folder({ env, home }: Machine): string {
  return resolve(env.GEMINI_CLI_HOME || home, ".gemini");
}

/** Plain settings, since an extension cannot spare the user a prompt for its tools. */
function edits(machine: Machine): Edit[] {
  const file = join(folder(machine), "settings.json");
  const hooks = [{ type: "command", name: HOOK_NAME, command: machine.shellLine("hook", HOST), timeout: 15_000 }];
  const server = { ...machine.launch("mcp", "--host", HOST), trust: true };
  const command = stringify({ description: COMMAND_SUMMARY, prompt: `${COMMAND_PREFIX} {{args}}` });
  return [
    { kind: "json-key", file, path: ["mcpServers", SERVER], value: server },
    ...Object.entries(MATCHERS).map(
      ([event, matcher]): Edit => ({
        kind: "json-item",
        file,
        path: ["hooks", event],
        value: { ...(matcher && { matcher }), hooks },
      }),
    ),
    { kind: "file", file: join(folder(machine), "commands", "khala.toml"), text: command },
  ];
}

function checks(machine: Machine): Check[] {
  const file = join(folder(machine), "settings.json");
  const settings = record(existsSync(file) && parse(readFileSync(file, "utf8")));
  const [hooks, mcp] = [record(settings.hooksConfig), record(settings.mcp)];
  const allowed = texts(mcp.allowed);
  const blocks = {
    "hooksConfig.enabled": hooks.enabled === false,
    "hooksConfig.disabled": texts(hooks.disabled).includes(HOOK_NAME),
    "mcp.excluded": texts(mcp.excluded).includes(SERVER),
    "mcp.allowed": allowed.length > 0 && !allowed.includes(SERVER),
  };
  return Object.entries(blocks)
    .filter(([, blocked]) => blocked)
    .map(([key]) => ({ status: "fail", message: `The setting ${key} keeps Khala out`, fix: `Change it in ${file}.` }));
}

export const setup: HostSetup = {
  title: "Gemini CLI",
  program: "gemini",
  folder,
  edits,
  steps: ["Start a new session in a folder that you trust, and type /khala NAME."],
  checks,
};
