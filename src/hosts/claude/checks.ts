import { existsSync } from "node:fs";
import { join } from "node:path";
import { readStrictly } from "../../install/disk.ts";
import type { Machine } from "../../install/setup.ts";
import type { Check } from "../../store/check.ts";
import { namesIn } from "../../store/files.ts";
import { type Fields, record, texts } from "../payload.ts";
import { configFolder, isSwitchedOff, MANAGED_FOLDER, MANAGED_SERVERS } from "./config.ts";
import { HOST, MOD_PLUGIN, SERVER } from "./names.ts";
import { serverBlockedBy } from "./server-policy.ts";

interface Source {
  readonly file: string;
  readonly isManaged: boolean;
  /** Undefined if it cannot be read. */
  readonly settings: Fields | undefined;
}

const SKILLS_DIR = '{"source":"skills-dir"}';
const ASK = "Ask whoever manages this machine to";

/** Settings that silence the plugin while its files are all in place. */
export function checkSettings(machine: Machine): Check[] {
  const sources = readSources(configFolder(machine));
  const checks = sources.flatMap(({ file, settings }): Check[] =>
    settings
      ? []
      : [{ status: "warn", message: `Claude Code: ${file} is not readable JSON.`, fix: "Mend or move it." }],
  );
  const fail = (cause: string, fix: string): number =>
    checks.push({ status: "fail", message: `Claude Code: ${cause} turns Khala off.`, fix });

  const { command, args } = machine.launch("mcp", "--host", HOST);
  for (const [key, change] of faultsOf(sources, [command, ...args])) {
    const source = sources.findLast(({ settings }) => settings && key in flatten(settings));
    const fix = source?.isManaged ? `${ASK} ${change}.` : `In that file, ${change}.`;
    fail(`"${key}" in ${source?.file}`, fix);
  }
  if (existsSync(MANAGED_SERVERS)) {
    fail(`${MANAGED_SERVERS}, which admits no plugin's server,`, `${ASK} use "allowedMcpServers" instead.`);
  }
  if (isSwitchedOff(process.cwd(), machine)) {
    fail("disabling its server in /mcp", `Type \`/mcp enable ${SERVER}\` in a session of this project.`);
  }
  if (merge(sources)[`${MOD_PLUGIN}@skills-dir`] === false) {
    const message = `Claude Code: the plugin ${MOD_PLUGIN} is disabled, so there is no footer and a killed server stays down.`;
    checks.push({ status: "warn", message, fix: "Enable it in /plugin." });
  }
  return checks;
}

/** Each setting at fault, and the change that mends it. */
function faultsOf(sources: readonly Source[], command: readonly string[]): [key: string, change: string][] {
  const [all, managed] = [merge(sources), merge(sources.filter(({ isManaged }) => isManaged))];
  const hasSkillsDir = (list: unknown): boolean => [list].flat().some((each) => record(each).source === "skills-dir");
  const { strictKnownMarketplaces: known, strictPluginOnlyCustomization: locked } = managed;
  const { allowedMcpServers } = managed.allowManagedMcpServersOnly === true ? managed : all;
  const blocker = serverBlockedBy({ ...all, allowedMcpServers }, command);
  const faults: [key: string, applies: boolean, change: string][] = [
    ["disableAllHooks", all.disableAllHooks === true, "remove that setting"],
    ["khala@skills-dir", all["khala@skills-dir"] === false, "remove that setting"],
    ["allowManagedHooksOnly", managed.allowManagedHooksOnly === true, "remove that setting"],
    ["strictKnownMarketplaces", Array.isArray(known) && !hasSkillsDir(known), `add ${SKILLS_DIR} to it`],
    ["blockedMarketplaces", hasSkillsDir(managed.blockedMarketplaces), `take ${SKILLS_DIR} out of it`],
    ["strictPluginOnlyCustomization", locked === true || texts(locked).length > 0, "remove that setting"],
    ["allowedMcpServers", blocker === "allowedMcpServers", `add ${JSON.stringify({ serverCommand: command })} to it`],
    ["deniedMcpServers", blocker === "deniedMcpServers", "take Khala's server out of it"],
  ];
  return faults.flatMap(([key, applies, change]) => (applies ? [[key, change]] : []));
}

/** From the weakest to the strongest. */
function readSources(folder: string): Source[] {
  const project = join(process.cwd(), ".claude");
  const own = [join(folder, "settings.json"), join(project, "settings.json"), join(project, "settings.local.json")];
  const dropIns = join(MANAGED_FOLDER, "managed-settings.d");
  const managed = [
    join(MANAGED_FOLDER, "managed-settings.json"),
    ...namesIn(dropIns)
      .filter((name) => /^[^.].*\.json$/.test(name))
      .sort()
      .map((name) => join(dropIns, name)),
    // The client's copy of what an organization sets on claude.ai.
    join(folder, "remote-settings.json"),
  ];
  return [...new Set([...own, ...managed])].map((file) => ({
    file,
    isManaged: managed.includes(file),
    settings: readSettings(file),
  }));
}

function readSettings(file: string): Fields | undefined {
  try {
    return record(JSON.parse(readStrictly(file)?.trim() || "{}"));
  } catch {
    // The caller reports it.
    return undefined;
  }
}

/** As the client does it: lists add up, and of other values the strongest holds. */
function merge(sources: readonly Source[]): Fields {
  const merged: Record<string, unknown> = {};
  for (const [key, value] of sources.flatMap(({ settings = {} }) => Object.entries(flatten(settings)))) {
    const before = merged[key];
    merged[key] = Array.isArray(before) && Array.isArray(value) ? [...before, ...value] : value;
  }
  return merged;
}

/** With each plugin's switch as a setting of its own. */
function flatten(settings: Fields): Fields {
  return { ...settings, ...record(settings.enabledPlugins) };
}
