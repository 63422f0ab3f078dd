import { join } from "node:path";
import { CLIENTS, type Driver } from "./driver.ts";
import { type Action, type Body, type Dialect, sendEvents } from "./model.ts";

const program = [process.execPath, join(CLIENTS, "@google/gemini-cli/bundle/gemini.js"), "-m", "gemini-2.5-flash"];

const declares = (body: Body, tool: string) =>
  body.tools?.[0]?.functionDeclarations?.some(({ name }: Body) => name === tool) ?? false;

function part(action: Action, body: Body) {
  const call = (name: string, args: object) => ({ functionCall: { name, args } });
  if ("say" in action) {
    return declares(body, "complete_task")
      ? call("complete_task", { result: { response: action.say } })
      : { text: action.say };
  }
  if ("khala" in action) return call(`mcp_khala_${action.khala}`, action.input);
  if ("shell" in action) return call("run_shell_command", { command: action.shell });
  if ("read" in action) return call("read_file", { file_path: action.read });
  if ("delegate" in action) return call("invoke_agent", { agent_name: "generalist", prompt: action.delegate });
  if ("tool" in action) return call(action.tool, action.input);
  return call("replace", {
    file_path: action.edit,
    old_string: action.from,
    new_string: action.to,
    instruction: "Edit",
  });
}

const generateContent: Dialect = {
  isAside: (body) => !body.tools?.length,
  latest: ({ contents }) => contents.slice(contents.findLastIndex(({ role }: Body) => role === "model") + 1),
  isSubagent: (body) => declares(body, "complete_task"),
  respond(response, action, { body, url }) {
    const answer = {
      candidates: [{ content: { role: "model", parts: [part(action, body)] }, finishReason: "STOP" }],
      usageMetadata: { promptTokenCount: Math.ceil(JSON.stringify(body).length / 4) },
    };
    if (url.includes("streamGenerateContent")) return sendEvents(response, [answer]);
    response.writeHead(200, { "content-type": "application/json" });
    response.end(JSON.stringify(url.includes("countTokens") ? { totalTokens: 100 } : answer));
  },
};

export const gemini: Driver = {
  name: "gemini",
  host: "gemini",
  dialect: generateContent,
  command: "/khala",
  prepare(box, { url }) {
    const settings = {
      security: { auth: { selectedType: "gemini-api-key" } },
      privacy: { usageStatisticsEnabled: false },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      tools: { useRipgrep: false },
    };
    box.write(box.home, {
      ".gemini/settings.json": JSON.stringify(settings, null, 2),
      ".gemini/trustedFolders.json": JSON.stringify({ [box.dir]: "TRUST_FOLDER" }),
      ".gemini/policies/own-tools.toml": `[[rule]]
toolName = ["run_shell_command", "replace", "write_file", "invoke_agent"]
decision = "allow"
priority = 100
`,
    });
    return { GEMINI_API_KEY: "dummy", GOOGLE_GEMINI_BASE_URL: url, GEMINI_CLI_NO_RELAUNCH: "true" };
  },
  headless: (prompt, { resume }) => [...program, ...(resume ? ["--resume", "latest"] : []), "-p", prompt],
  terminal: {
    start: program,
    ready: /Type your message/,
    clear: { type: "/clear", done: /^(?![\s\S]*Finished-)[\s\S]*Type your message/ },
    compact: { type: "/compress", done: /compressed from/ },
  },
};
