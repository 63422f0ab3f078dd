import type { Host } from "../host.ts";

export const claude: Host = {
  name: "claude",
  sessionVariable: "CLAUDE_CODE_SESSION_ID",
  setup: async () => (await import("./setup.ts")).setup,
};
