import { join } from "node:path";
import type { HostSetup } from "../../install/setup.ts";

export const setup: HostSetup = {
  title: "Claude Code",
  program: "claude",
  folder: ({ env, home }) => env.CLAUDE_CONFIG_DIR || join(home, ".claude"),
  edits: () => [],
  steps: ["Start a new session and type /khala NAME."],
};
