import type { Host } from "../host.ts";
import { answer } from "./answer.ts";
import { HOST } from "./names.ts";

export const claude: Host = {
  name: HOST,
  sessionVariable: "CLAUDE_CODE_SESSION_ID",
  answer,
  setup: async () => (await import("./setup.ts")).setup,
};
