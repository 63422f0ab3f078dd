import { join } from "node:path";
import { readStrictly } from "../../install/disk.ts";
import type { Check } from "../../store/check.ts";
import { record } from "../payload.ts";

const MANAGED: Partial<Record<NodeJS.Platform, string>> = {
  darwin: "/Library/Application Support/ClaudeCode",
  win32: "C:\\Program Files\\ClaudeCode",
};

/** Settings that silence the plugin while its files are all in place. */
export function checkSettings(folder: string): Check[] {
  const files = [
    join(MANAGED[process.platform] ?? "/etc/claude-code", "managed-settings.json"),
    join(folder, "settings.json"),
    join(process.cwd(), ".claude", "settings.json"),
    join(process.cwd(), ".claude", "settings.local.json"),
  ];
  return [...new Set(files)].flatMap((file): Check[] => {
    try {
      return faultsOf(record(JSON.parse(readStrictly(file)?.trim() || "{}"))).map((key) => ({
        status: "fail",
        message: `Claude Code: "${key}" in ${file} turns Khala off.`,
        fix: file === files[0] ? "Ask whoever manages this machine to allow the plugin." : "Remove that setting.",
      }));
    } catch {
      return [{ status: "warn", message: `Claude Code: ${file} is not readable JSON.`, fix: "Mend or move it." }];
    }
  });
}

function faultsOf(settings: Record<string, unknown>): string[] {
  const switches = ["disableAllHooks", "allowManagedHooksOnly"].filter((key) => settings[key] === true);
  return record(settings.enabledPlugins)["khala@skills-dir"] === false ? [...switches, "khala@skills-dir"] : switches;
}
