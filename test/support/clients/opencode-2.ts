import { join } from "node:path";
import { chatCompletions, type ToolAction } from "./chat-completions.ts";
import { CLIENTS, type Driver } from "./driver.ts";
import { strings } from "./model.ts";
import { opencode } from "./opencode.ts";

const program = join(CLIENTS, `@opencode/cli-${process.platform}-${process.arch}/bin/opencode`);

function toolCall(action: ToolAction): [string, object] {
  if ("khala" in action) return [`khala_${action.khala}`, action.input];
  if ("shell" in action) return ["shell", { command: action.shell }];
  if ("read" in action) return ["read", { path: action.read }];
  if ("delegate" in action) return ["subagent", { agent: "general", description: "Errand", prompt: action.delegate }];
  if ("tool" in action) return [action.tool, action.input];
  return ["edit", { path: action.edit, oldString: action.from, newString: action.to }];
}

const dialect = chatCompletions(toolCall);

export const opencode2: Driver = {
  ...opencode,
  name: "opencode 2",
  dialect: {
    ...dialect,
    isAside: (body, url) => dialect.isAside(body, url) || strings(dialect.latest(body)).includes("## Requirements"),
    // The client refuses a summary without this heading.
    aside: "## Objective\nA summary",
  },
  // The background service would outlive the test.
  headless: (prompt, { resume }) => [program, "run", "--standalone", ...(resume ? ["--continue"] : []), prompt],
  terminal: { ...opencode.terminal, start: [program, "--standalone"], ready: /Ask anything[\s\S]*Build · m/ },
};
