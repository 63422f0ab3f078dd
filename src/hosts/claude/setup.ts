import { readFileSync } from "node:fs";
import { join } from "node:path";
import manifest from "../../../package.json" with { type: "json" };
import { hookLine } from "../../install/hook-line.ts";
import { WINDOWS } from "../../install/machine.ts";
import type { Edit, HostSetup, Machine } from "../../install/setup.ts";
import { checkSettings } from "./checks.ts";
import { configFolder, MANAGED_SERVERS } from "./config.ts";
import { hooks, launchHook } from "./hooks.ts";
import { HOST, MOD_PLUGIN, PLUGIN, SERVER_KEY } from "./names.ts";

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

const MOD_DESCRIPTION = "Draws Khala's footer and notices, and looks after its server.";

const json = (value: object): string => `${JSON.stringify(value, null, 2)}\n`;

/** A plugin under `skills/` loads as it is, so none of the user's settings files is edited. */
function edits(machine: Machine): Edit[] {
  const { version, description, license } = manifest;
  const about = { version, description, license, author: { name: "Khala" } };
  const server = machine.launch("mcp", "--host", HOST);
  const hook = machine.launch("hook", HOST);
  const constants = Object.entries({
    HOOK_COMMAND: [hook.command, ...hook.args],
    SERVER_COMMAND: [server.command, ...server.args],
    MANAGED_SERVERS_FILE: MANAGED_SERVERS,
  }).map(([name, value]) => `const ${name} = ${JSON.stringify(value)};\n`);
  // On Windows there is no telling which shell the client would hand the line to.
  const atLaunch = WINDOWS ? [] : [launchHook(hookLine(machine, [HOST]))];
  const files = {
    [`${PLUGIN}/SKILL.md`]: SKILL,
    [`${PLUGIN}/.claude-plugin/plugin.json`]: json({ name: PLUGIN, ...about }),
    [`${PLUGIN}/.mcp.json`]: json({ mcpServers: { [SERVER_KEY]: server } }),
    [`${PLUGIN}/hooks/hooks.json`]: json({ hooks: { ...hooks, SessionStart: [...hooks.SessionStart, ...atLaunch] } }),
    [`${MOD_PLUGIN}/.claude-plugin/plugin.json`]: json({ name: MOD_PLUGIN, ...about, description: MOD_DESCRIPTION }),
    [`${MOD_PLUGIN}/hooks/hooks.json`]: json({ modules: ["./register.js"] }),
    [`${MOD_PLUGIN}/hooks/register.js`]:
      constants.join("") + readFileSync(join(machine.build, "claude-mod.js"), "utf8"),
  };
  const skills = join(configFolder(machine), "skills");
  return Object.entries(files).map(([path, text]) => ({ kind: "file", file: join(skills, path), text }));
}

export const setup: HostSetup = {
  title: "Claude Code",
  program: "claude",
  leastVersion: "2.1.157",
  folder: configFolder,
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
  checks: checkSettings,
};
