import { claude } from "./claude/index.ts";
import { codex } from "./codex/index.ts";
import { copilot } from "./copilot/index.ts";
import { gemini } from "./gemini/index.ts";
import type { Host } from "./host.ts";
import { opencode } from "./opencode/index.ts";

export const hosts: readonly Host[] = [claude, codex, gemini, opencode, copilot];

export function noSuchHost(name: string | undefined): string {
  return `There is no host ${JSON.stringify(name)}. Give one of ${hosts.map((host) => host.name).join(", ")}, or none.`;
}
