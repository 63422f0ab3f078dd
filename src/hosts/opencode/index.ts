import type { Host } from "../host.ts";
import { HOST, SESSION_VARIABLE } from "./names.ts";

/** It has no hooks to answer: `plugin.ts` runs inside the host. */
export const opencode: Host = {
  name: HOST,
  sessionVariable: SESSION_VARIABLE,
  instructions: { label: "OpenCode", groups: [["AGENTS.md"], ["CLAUDE.md"]], imports: false },
  setup: async () => (await import("./setup.ts")).setup,
};
