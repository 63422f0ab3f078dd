import { join, resolve } from "node:path";
import { hookLine, inShell, NOT_RUNNING } from "../../install/hook-line.ts";
import type { Edit, HostSetup, Machine } from "../../install/setup.ts";
import type { Check } from "../../store/check.ts";
import { COMMAND_PROMPT, COMMAND_SUMMARY } from "../command-text.ts";
import { texts } from "../payload.ts";
import { blockingSettings } from "../settings.ts";
import { noticeLine } from "./answer.ts";
import { EDIT_TOOLS, folder, HOST, OWN_TOOLS, SERVER, SHELL_TOOLS } from "./names.ts";

/** Each hook costs a process, so it matches only what Khala needs. A matcher must match the whole name. */
const MATCHERS: Readonly<Record<string, string | undefined>> = {
  userPromptSubmitted: undefined,
  preToolUse: [...EDIT_TOOLS, ...SHELL_TOOLS, OWN_TOOLS].join("|"),
  postToolUse: undefined,
  postToolUseFailure: undefined,
  preCompact: undefined,
  agentStop: undefined,
  sessionEnd: undefined,
};

const SKILL = `---
name: khala
description: ${JSON.stringify(COMMAND_SUMMARY)}
disable-model-invocation: true
---

${COMMAND_PROMPT}
`;

function lineFor(machine: Machine, hook: string): string {
  return hookLine(machine, [HOST, hook], hook === "userPromptSubmitted" ? noticeLine(NOT_RUNNING) : undefined);
}

function edits(machine: Machine): Edit[] {
  const root = folder(machine);
  const shell = process.platform === "win32" ? "powershell" : "bash";
  const hooks = Object.entries(MATCHERS).map(([hook, matcher]) => [
    hook,
    [{ type: "command", matcher, [shell]: lineFor(machine, hook), timeoutSec: 15 }],
  ]);
  const hooksText = `${JSON.stringify({ version: 1, hooks: Object.fromEntries(hooks) }, null, 2)}\n`;
  const server = { type: "stdio", ...machine.launch("mcp", "--host", HOST), tools: ["*"] };
  return [
    { kind: "json-key", file: join(root, "mcp-config.json"), path: ["mcpServers", SERVER], value: server },
    { kind: "file", file: join(root, "hooks", "khala.json"), text: hooksText },
    { kind: "file", file: join(root, "skills", "khala", "SKILL.md"), text: SKILL },
  ];
}

function checks(machine: Machine): Check[] {
  const inProject = ["settings.json", "settings.local.json"].map((name) => resolve(".github", "copilot", name));
  return [join(folder(machine), "settings.json"), ...inProject].flatMap((file) =>
    blockingSettings(file, (settings) => ({
      disableAllHooks: settings.disableAllHooks === true,
      disabledMcpServers: texts(settings.disabledMcpServers).includes(SERVER),
      disabledSkills: texts(settings.disabledSkills).includes("khala"),
    })),
  );
}

export const setup: HostSetup = {
  title: "Copilot CLI",
  program: "copilot",
  // In 1.0.92 a subagent does not name its parent, and the session starts after its first prompt.
  leastVersion: "1.0.102",
  updatesItself: true,
  folder,
  edits,
  sampleHook: (machine, { id, cwd }) => ({
    via: "stdin",
    program: inShell(lineFor(machine, "userPromptSubmitted")),
    payload: { sessionId: id, cwd, prompt: "/khala status" },
  }),
  steps: ["Start a new session and type /khala NAME."],
  checks,
};
