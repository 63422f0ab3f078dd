import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Khala } from "../../src/index.ts";
import { rosterOf } from "../../src/sessions/roster.ts";
import type { Terminal } from "../support/clients/terminal.ts";
import type { Stage } from "./stage.ts";

/** The ways in which one client comes to drop what Khala gave it. */
export interface Mishaps {
  /** Adds a hook of the user's that blocks any prompt with "forbidden", and shortens the patience for Khala's. */
  prepare(stage: Stage): void;
  /** On screen when that hook has blocked a prompt. */
  blocked: RegExp;
  /** Each key or command in turn, with what the screen then shows. */
  interrupt: Keys;
  rewind: Keys;
  /** Goes on in a copy of the conversation, where the client links that to the original. */
  fork?: Keys;
  /** Makes the hook of the next prompt time out, and returns what ends that. A plugin has no time limit. */
  stall?(stage: Stage): () => void;
}

type Keys = [key: string, shows: RegExp][];

export async function pressAll(terminal: Terminal, keys: Keys) {
  for (const [key, shows] of keys) {
    if (key.startsWith("/")) await terminal.type(key);
    else terminal.press(key);
    await terminal.shows(shows);
  }
}

const SECONDS = 5;
const BLOCK = { type: "command", command: "if grep -q forbidden; then echo Not-allowed >&2; exit 2; fi" };
/** Khala has answered by the time that the shell stalls. */
const STALLS = `; [ ! -e ~/stall ] || exec sleep ${2 * SECONDS}`;

function editHooks({ box }: Stage, name: string, edit) {
  const settings = JSON.parse(readFileSync(join(box.home, name), "utf8"));
  edit(settings.hooks);
  writeFileSync(join(box.home, name), JSON.stringify(settings));
}

function stallShell({ box }: Stage) {
  box.write(box.home, { stall: "" });
  return () => rmSync(join(box.home, "stall"));
}

const opencode: Mishaps = {
  prepare: ({ box }) =>
    box.write(box.home, {
      ".config/opencode/plugins/rules.js": `const check = (prompt) => {
  if (JSON.stringify(prompt).includes("forbidden")) throw new Error("Not-allowed");
};
export default {
  id: "rules",
  server: async () => ({ "chat.message": async (_, { parts }) => check(parts) }),
  setup: async ({ session }) => void (await session?.hook("prompt", ({ prompt }) => check(prompt))),
};`,
    }),
  blocked: /Not-allowed|Failed to send/,
  interrupt: [
    ["Escape", /again to interrupt/],
    ["Escape", /interrupted/],
  ],
  rewind: [["/undo", /message reverted/]],
};

export const MISHAPS: Record<string, Mishaps> = {
  codex: {
    prepare: (stage) =>
      editHooks(stage, ".codex/hooks.json", ({ UserPromptSubmit }) => {
        UserPromptSubmit[0].hooks[0].timeout = SECONDS;
        UserPromptSubmit.push({ hooks: [BLOCK] });
      }),
    blocked: /Blocked by hook/,
    interrupt: [["Escape", /Conversation interrupted/]],
    rewind: [
      ["Escape", /esc again/],
      ["Escape", /rewind/],
      ["Enter", /Conversation reverted/],
    ],
    fork: [
      ["/fork", /Where should|Current checkout/i],
      ["Enter", /Fork created/],
    ],
    stall({ main }) {
      const { pid } = rosterOf(new Khala(main).project)
        .live()
        .find(({ name }) => name === "auth").process;
      process.kill(pid, "SIGSTOP");
      return () => process.kill(pid, "SIGCONT");
    },
  },
  gemini: {
    prepare: (stage) =>
      editHooks(stage, ".gemini/settings.json", ({ BeforeAgent }) => {
        const [own] = BeforeAgent[0].hooks;
        Object.assign(own, { command: own.command + STALLS, timeout: SECONDS * 1000 });
        BeforeAgent.push({ hooks: [BLOCK] });
      }),
    blocked: /execution blocked/,
    interrupt: [["Escape", /Request cancelled/]],
    rewind: [
      ["/rewind", /● Stay at/],
      ["Up", /● to be undone/],
      ["Enter", /Confirm Rewind/],
      ["Enter", /> to be undone\s+workspace/],
    ],
    stall: stallShell,
  },
  opencode,
  "opencode 2": {
    ...opencode,
    fork: [
      ["/fork", /Full session/],
      ["Enter", /Forked session/],
    ],
  },
  copilot: {
    prepare: (stage) =>
      editHooks(stage, ".copilot/hooks/khala.json", ({ userPromptSubmitted }) => {
        const [own] = userPromptSubmitted;
        Object.assign(own, { bash: own.bash + STALLS, timeoutSec: SECONDS });
        const handled = JSON.stringify({ handled: true, responseContent: "Not-allowed" });
        userPromptSubmitted.push({ type: "command", bash: `if grep -q forbidden; then echo '${handled}'; fi` });
      }),
    blocked: /Not-allowed/,
    interrupt: [
      ["Escape", /again/],
      ["Escape", /❯ never mind\s+─/],
    ],
    rewind: [
      ["/rewind", /Rewind to a previous/],
      ["Enter", /Conversation only/],
      ["Enter", /Rewound the conversation/],
    ],
    fork: [["/fork", /Forked from[\s\S]*MCP Servers reloaded/]],
    stall: stallShell,
  },
};
