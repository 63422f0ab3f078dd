import type { Host } from "../host.ts";
import { answer } from "./answer.ts";
import { HOST } from "./names.ts";

export const claude: Host = {
  name: HOST,
  sessionVariable: "CLAUDE_CODE_SESSION_ID",
  // Sharing must not wait for a tool search. The other tools are rare enough to be found when needed.
  shareMeta: { "anthropic/alwaysLoad": true },
  answer,
  instructions: {
    label: "Claude Code",
    groups: [["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"], ["AGENTS.md"]],
    imports: true,
    // Older versions do not read AGENTS.md.
    ownFile: "CLAUDE.md",
  },
  setup: async () => (await import("./setup.ts")).setup,
};
