import { CLAUDE, call, khalaTool, prepare, say } from "../claude.ts";
import { send } from "../claude-model.ts";
import type { Driver } from "./driver.ts";
import { type Action, type Body, type Dialect, SUBAGENT_TASK, strings } from "./model.ts";

const program = [CLAUDE, "--allowedTools", "Bash,Edit,Agent", "--permission-mode", "manual"];

function block(action: Action) {
  if ("say" in action) return say(action.say);
  if ("khala" in action) return khalaTool(action.khala, action.input);
  if ("shell" in action) return call("Bash", { command: action.shell });
  if ("read" in action) return call("Read", { file_path: action.read });
  if ("tool" in action) return call(action.tool, action.input);
  if ("edit" in action) return call("Edit", { file_path: action.edit, old_string: action.from, new_string: action.to });
  const errand = { description: "Errand", subagent_type: "general-purpose", run_in_background: false };
  return call("Agent", { ...errand, prompt: action.delegate });
}

const messages: Dialect = {
  isAside: (body, url) =>
    !body.tools?.length ||
    url.includes("count_tokens") ||
    /create a detailed summary|SUGGESTION MODE/.test(strings(messages.latest(body))),
  latest: ({ messages }) => messages.slice(messages.findLastIndex(({ role }: Body) => role === "assistant") + 1),
  isSubagent: ({ messages }) => strings(messages[0]).includes(SUBAGENT_TASK),
  respond(response, action, { body, url }) {
    if (url.includes("count_tokens")) response.end(JSON.stringify({ input_tokens: 100 }));
    else send(response, body, [block(action)]);
  },
};

export const claude: Driver = {
  name: "claude",
  host: "claude",
  dialect: messages,
  command: "/khala",
  prepare: (box, { url, cwd }) => prepare(box, cwd, url, {}).env,
  headless: (prompt, { resume }) => [...program, ...(resume ? ["--continue"] : []), "-p", prompt],
  terminal: {
    start: program,
    ready: /❯/,
    clear: { type: "/clear", done: /^(?![\s\S]*Finished-)[\s\S]*❯/ },
    compact: { type: "/compact", done: /Compacted/ },
  },
};
