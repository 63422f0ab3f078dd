import type { Host } from "../host.ts";
import { answer } from "./answer.ts";
import { callerOf, HOST } from "./caller.ts";

export const codex: Host = {
  name: HOST,
  sessionVariable: "CODEX_SESSION_ID",
  answer,
  // Codex starts a server for each thread, in the thread's folder.
  caller: (meta) => callerOf(meta.sessionId, meta.threadId, process.cwd()),
  setup: async () => (await import("./setup.ts")).setup,
};
