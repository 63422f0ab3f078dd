import { join } from "node:path";
import { chatCompletions, type ToolAction } from "./chat-completions.ts";
import { CLIENTS, type Driver } from "./driver.ts";

const program = join(CLIENTS, `opencode-${process.platform}-${process.arch}/bin/opencode`);

function toolCall(action: ToolAction): [string, object] {
  if ("khala" in action) return [`khala_${action.khala}`, action.input];
  if ("shell" in action) return ["bash", { command: action.shell, description: "Run" }];
  if ("read" in action) return ["read", { filePath: action.read }];
  if ("delegate" in action)
    return ["task", { description: "Errand", prompt: action.delegate, subagent_type: "general" }];
  if ("tool" in action) return [action.tool, action.input];
  return ["edit", { filePath: action.edit, oldString: action.from, newString: action.to }];
}

export const opencode: Driver = {
  name: "opencode",
  host: "opencode",
  dialect: chatCompletions(toolCall),
  command: "/khala",
  prepare(box, { url }) {
    const options = { baseURL: `${url}/v1`, apiKey: "dummy" };
    const settings = {
      $schema: "https://opencode.ai/config.json",
      model: "mock/m",
      autoupdate: false,
      share: "disabled",
      enabled_providers: ["mock"],
      provider: { mock: { npm: "@ai-sdk/openai-compatible", options, models: { m: {}, "gpt-5": {} } } },
    };
    box.write(box.home, { ".config/opencode/opencode.json": JSON.stringify(settings, null, 2) });
    return {
      OPENCODE_DISABLE_MODELS_FETCH: "1",
      OPENCODE_DISABLE_AUTOUPDATE: "1",
      OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
      npm_config_offline: "true",
    };
  },
  headless(prompt, { resume }) {
    // `run` takes a command by an option, and puts quotes around any argument that holds a space.
    const [first, ...rest] = prompt.split(" ");
    const words = first.startsWith("/") ? ["--command", first.slice(1), ...rest] : [first, ...rest];
    return [program, "run", ...(resume ? ["--continue"] : []), ...words];
  },
  terminal: {
    start: [program],
    ready: /Ask anything/,
    clear: { type: "/new", done: /Ask anything/ },
    compact: { type: "/compact", done: /Compaction[\s\S]*A summary/ },
  },
};
