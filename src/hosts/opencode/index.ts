import type { Host } from "../host.ts";
import { HOST, SESSION_VARIABLE } from "./names.ts";

/** It has no hooks to answer: `plugin.ts` runs inside the host. */
export const opencode: Host = {
  name: HOST,
  sessionVariable: SESSION_VARIABLE,
  setup: async () => (await import("./setup.ts")).setup,
};
