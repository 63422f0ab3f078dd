import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import manifest from "../../../package.json" with { type: "json" };
import type { Edit, HostSetup, Machine } from "../../install/setup.ts";
import { checkSettings } from "./checks.ts";
import { hooks } from "./hooks.ts";
import { HOST, SERVER_KEY } from "./names.ts";

// Other programs read this folder's skills too, so the text must make sense without the hooks.
const SKILL = `---
name: khala
description: Join this project's Khala, to share what you learn with its other agent sessions
argument-hint: "[name] [task] | status | digest | search | share | auto | leave | help"
disable-model-invocation: true
---

The user ran the Khala command with: $ARGUMENTS

Khala has already carried it out, and its answer comes with this message. Do what that says, briefly.

If no answer came, call Khala's \`join\` tool if you have one. Otherwise say that nothing happened, and that
\`khala doctor\` in a terminal will tell why.
`;

const json = (value: object): string => `${JSON.stringify(value, null, 2)}\n`;
const folder = ({ env, home }: Machine): string => resolve(env.CLAUDE_CONFIG_DIR || join(home, ".claude"));

/** A plugin under `skills/` loads as it is, so none of the user's settings files is edited. */
function edits(machine: Machine): Edit[] {
  const { name, version, description, license } = manifest;
  const { command, args } = machine.launch("hook", HOST);
  const mod = readFileSync(join(machine.build, "claude-mod.js"), "utf8");
  const files = {
    "SKILL.md": SKILL,
    ".claude-plugin/plugin.json": json({ name, version, description, license, author: { name: "Khala" } }),
    ".mcp.json": json({ mcpServers: { [SERVER_KEY]: machine.launch("mcp", "--host", HOST) } }),
    "hooks/hooks.json": json({ modules: ["./register.js"], hooks }),
    "hooks/register.js": `const HOOK_COMMAND = ${JSON.stringify([command, ...args])};\n${mod}`,
  };
  const plugin = join(folder(machine), "skills", "khala");
  return Object.entries(files).map(([path, text]) => ({ kind: "file", file: join(plugin, path), text }));
}

export const setup: HostSetup = {
  title: "Claude Code",
  program: "claude",
  leastVersion: "2.1.157",
  folder,
  edits,
  sampleHook: (machine, { id, cwd }) => ({
    via: "mcp",
    program: machine.launch("mcp", "--host", HOST),
    payload: {
      hook_event_name: "UserPromptExpansion",
      session_id: id,
      cwd,
      command_name: "khala",
      command_args: "status",
    },
  }),
  steps: ["Start a new session in your project and type /khala NAME."],
  checks: (machine) => checkSettings(folder(machine)),
};
