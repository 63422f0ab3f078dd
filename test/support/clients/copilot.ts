import { join } from "node:path";
import { chatCompletions, type ToolAction } from "./chat-completions.ts";
import { CLIENTS, type Driver } from "./driver.ts";

const binary = join(CLIENTS, `@github/copilot-${process.platform}-${process.arch}/copilot`);
const program = [binary, "--allow-tool=shell", "--allow-tool=write", "--allow-all-paths"];

function toolCall(action: ToolAction): [string, object] {
  if ("khala" in action) return [`khala-${action.khala}`, action.input];
  if ("shell" in action) return ["bash", { command: action.shell, description: "Run" }];
  if ("read" in action) return ["view", { path: action.read }];
  if ("tool" in action) return [action.tool, action.input];
  if ("edit" in action) return ["edit", { path: action.edit, old_str: action.from, new_str: action.to }];
  const errand = { name: "errand", description: "Errand", agent_type: "general-purpose", mode: "sync" };
  return ["task", { ...errand, prompt: action.delegate }];
}

export const copilot: Driver = {
  name: "copilot",
  host: "copilot",
  dialect: chatCompletions(toolCall),
  command: "/khala",
  prepare(box, { url, cwd }) {
    box.write(box.home, { ".copilot/config.json": JSON.stringify({ trustedFolders: [cwd], banner: "never" }) });
    return {
      COPILOT_OFFLINE: "true",
      COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
      COPILOT_PROVIDER_API_KEY: "dummy",
      COPILOT_MODEL: "m",
      // The client unpacks 235 MB at its first start. Tests share that.
      COPILOT_PKG_CACHE_HOME: join(CLIENTS, ".cache/copilot"),
    };
  },
  headless: (prompt, { resume }) => [...program, ...(resume ? ["--continue"] : []), "-p", prompt],
  terminal: {
    start: program,
    ready: /\/ commands/,
    clear: { type: "/clear", done: /Started a fresh session/ },
    compact: { type: "/compact", done: /Compaction completed/ },
  },
};
