import { claude } from "../support/clients/claude.ts";
import { codex } from "../support/clients/codex.ts";
import { copilot } from "../support/clients/copilot.ts";
import { gemini } from "../support/clients/gemini.ts";
import { opencode } from "../support/clients/opencode.ts";
import { opencode2 } from "../support/clients/opencode-2.ts";

export const drivers = [claude, codex, gemini, opencode, opencode2, copilot];

/** What a host cannot do, and why. The table in docs/hosts.md gives each reason in the same words. */
export const GAPS = {
  clear: {
    codex: "nothing links the new thread to the old one",
    opencode: "`/new` opens a second session beside the first",
    "opencode 2": "`/new` opens a second session beside the first",
  },
  subagentBriefing: { gemini: "subagents look like the parent" },
  shellIdentity: {
    codex: "its sandbox keeps the shell out of the store",
    gemini: "the shell gets no session id",
  },
  failedCommands: { codex: "hooks get no exit code" },
};
