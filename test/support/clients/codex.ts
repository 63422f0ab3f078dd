import { join } from "node:path";
import { CLIENTS, type Driver } from "./driver.ts";
import { type Action, type Body, type Dialect, sendEvents } from "./model.ts";

const program = [process.execPath, join(CLIENTS, "@openai/codex/bin/codex.js")];
/** Stands in for the user's one-time review of hooks, which has a test of its own. */
export const REVIEWED = "--dangerously-bypass-hook-trust";

/** Codex's default models reach every tool through a line of JavaScript. */
function code(action: Exclude<Action, { say: string } | { delegate: string } | { tool: string }>) {
  const call = (tool: string, input: unknown) => `text(await tools.${tool}(${JSON.stringify(input)}))`;
  if ("khala" in action) return call(`mcp__khala__${action.khala}`, action.input);
  if ("shell" in action) return call("exec_command", { cmd: action.shell, login: false });
  if ("read" in action) return call("exec_command", { cmd: `sed -n '1,200p' '${action.read}'`, login: false });
  const hunk = `*** Update File: ${action.edit}\n@@\n${action.from.replace(/^/gm, "-")}\n${action.to.replace(/^/gm, "+")}`;
  return call("apply_patch", `*** Begin Patch\n${hunk}\n*** End Patch`);
}

function item(action: Action, id: string): object {
  if ("say" in action) {
    return { type: "message", role: "assistant", id, content: [{ type: "output_text", text: action.say }] };
  }
  if ("delegate" in action) {
    const input = { task_name: "errand", message: action.delegate, fork_turns: "none" };
    return item({ tool: "collaboration.spawn_agent", input }, id);
  }
  if (!("tool" in action)) return { type: "custom_tool_call", call_id: id, name: "exec", input: code(action) };
  const [namespace, name] = action.tool.split(".");
  return { type: "function_call", call_id: id, namespace, name, arguments: JSON.stringify(action.input) };
}

const isModels = (entry: Body) => entry.role === "assistant" || /_call$/.test(entry.type);
const turnMetadata = (body: Body) => JSON.parse(body.client_metadata?.["x-codex-turn-metadata"] ?? "{}");

const responses: Dialect = {
  isAside: (body) => Boolean(body.text?.format?.schema) || turnMetadata(body).request_kind === "compaction",
  latest: ({ input }) => input.slice(input.findLastIndex(isModels) + 1),
  isSubagent: (body) => Boolean(body.client_metadata?.["x-openai-subagent"]),
  respond: (response, action, { id }) =>
    sendEvents(response, [
      { type: "response.created", response: { id } },
      { type: "response.output_item.done", item: item(action, id) },
      { type: "response.completed", response: { id } },
    ]),
};

export const codex: Driver = {
  name: "codex",
  host: "codex",
  dialect: responses,
  command: "$khala",
  prepare(box, { url, cwd }) {
    const main = join(box.git(cwd, "rev-parse", "--path-format=absolute", "--git-common-dir"), "..");
    box.write(box.home, {
      ".codex/config.toml": `model_provider = "mock"
check_for_update_on_startup = false
analytics.enabled = false
features.plugins = false

[model_providers.mock]
name = "mock"
base_url = "${url}/v1"
wire_api = "responses"
env_key = "MOCK_KEY"

[projects.${JSON.stringify(main)}]
trust_level = "trusted"
`,
    });
    return { MOCK_KEY: "dummy" };
  },
  headless: (prompt, { resume }) => [...program, "exec", REVIEWED, ...(resume ? ["resume", "--last"] : []), prompt],
  terminal: {
    // The shared daemon would copy 400 MB into the sandbox and outlive the test.
    start: [...program, "--no-daemon", REVIEWED],
    ready: /› Ask Codex[\s\S]* · /,
    clear: { type: "/clear", done: /^(?![\s\S]*Finished-)[\s\S]*› / },
    compact: { type: "/compact", done: /Context compacted/ },
  },
};
