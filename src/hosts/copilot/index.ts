import type { Host } from "../host.ts";
import { answer } from "./answer.ts";
import { HOST } from "./names.ts";

export const copilot: Host = {
  name: HOST,
  sessionVariable: "COPILOT_AGENT_SESSION_ID",
  spawnsHooks: true,
  answer,
  instructions: { label: "Copilot CLI", groups: [["AGENTS.md", "CLAUDE.md", "GEMINI.md"]], imports: false },
  setup: async () => (await import("./setup.ts")).setup,
};
