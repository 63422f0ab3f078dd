import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { locate } from "../../git/locate.ts";
import { readJson } from "../../store/files.ts";
import { record, texts } from "../payload.ts";
import { SERVER } from "./names.ts";

interface Account {
  readonly home: string;
  readonly env: Readonly<Record<string, string | undefined>>;
}

const MANAGED: Partial<Record<NodeJS.Platform, string>> = {
  darwin: "/Library/Application Support/ClaudeCode",
  win32: "C:\\Program Files\\ClaudeCode",
};

export const MANAGED_FOLDER = MANAGED[process.platform] ?? "/etc/claude-code";
/** Where this file exists, only the servers that it lists may start. */
export const MANAGED_SERVERS = join(MANAGED_FOLDER, "managed-mcp.json");

export function configFolder({ env, home }: Account): string {
  return resolve(env.CLAUDE_CONFIG_DIR || join(home, ".claude"));
}

/** Whether the user has switched the server off in `/mcp`, which the client remembers for each repository. */
export function isSwitchedOff(cwd: string, { env, home }: Account = { env: process.env, home: homedir() }): boolean {
  const projects = record(record(readJson(join(env.CLAUDE_CONFIG_DIR || home, ".claude.json"))).projects);
  const { git, root } = locate(cwd);
  const project = record(projects[(git ? root : cwd).replaceAll("\\", "/")]);
  return texts(project.disabledMcpServers).includes(SERVER);
}
