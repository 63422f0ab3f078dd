import type { Host } from "../host.ts";
import { record } from "../payload.ts";
import { answer } from "./answer.ts";
import { callerOf, HOST } from "./caller.ts";

export const codex: Host = {
  name: HOST,
  sessionVariable: "CODEX_SESSION_ID",
  answer,
  caller(meta) {
    // Older versions name the session only among the facts of the turn.
    const session = meta.sessionId ?? record(meta["x-codex-turn-metadata"]).session_id;
    // Codex starts a server for each thread, in the thread's folder.
    return callerOf(session, meta.threadId, process.cwd());
  },
  instructions: { label: "Codex", groups: [["AGENTS.override.md"], ["AGENTS.md"]], imports: false },
  setup: async () => (await import("./setup.ts")).setup,
};
