import { join, resolve } from "node:path";
import { stringify } from "smol-toml";
import type { Edit, HostSetup, Machine } from "../../install/setup.ts";
import { COMMAND_PROMPT, COMMAND_SUMMARY } from "../command-text.ts";
import { HOST } from "./caller.ts";
import { hooks, SERVER } from "./hooks.ts";
import { REVIEW_STEP, reviewCheck } from "./review.ts";

/** Codex gives a server almost none of the user's environment. */
const FORWARDED = ["KHALA_DIR", "XDG_CONFIG_HOME"];

function folder({ env, home }: Machine): string {
  return resolve(env.CODEX_HOME || join(home, ".codex"));
}

function edits(machine: Machine): Edit[] {
  const root = folder(machine);
  const server = {
    ...machine.launch("mcp", "--host", HOST),
    env_vars: FORWARDED,
    default_tools_approval_mode: "approve",
  };
  // Other programs read ~/.agents/skills too, where this skill would clash with their own Khala command.
  const skill = join(root, "skills", "khala");
  const file = join(root, "hooks.json");
  return [
    { kind: "toml-block", file: join(root, "config.toml"), text: stringify({ mcp_servers: { [SERVER]: server } }) },
    ...Object.entries(hooks).map(
      ([event, value]): Edit => ({ kind: "json-item", file, path: ["hooks", event], value }),
    ),
    {
      kind: "file",
      file: join(skill, "SKILL.md"),
      text: `---\nname: khala\ndescription: ${JSON.stringify(COMMAND_SUMMARY)}\n---\n\n${COMMAND_PROMPT}\n`,
    },
    // Only the user joins, and a skill that the model cannot pick takes no room in its requests.
    { kind: "file", file: join(skill, "agents", "openai.yaml"), text: "policy:\n  allow_implicit_invocation: false\n" },
  ];
}

export const setup: HostSetup = {
  title: "Codex",
  program: "codex",
  // An older one cannot parse a hook that calls a server, and then drops the user's own hooks in that file too.
  leastVersion: "0.149.0",
  folder,
  edits,
  sampleHook: (machine, { id, cwd }) => ({
    via: "mcp",
    program: machine.launch("mcp", "--host", HOST),
    payload: { hook_event_name: "UserPromptSubmit", session_id: id, cwd, prompt: "$khala status" },
  }),
  steps: [REVIEW_STEP, "Then type $khala NAME."],
  checks: (machine) => [reviewCheck(folder(machine))],
};
