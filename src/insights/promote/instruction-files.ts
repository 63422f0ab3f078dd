import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { pathBelow } from "../../store/paths.ts";

// The files from which agents take a project's standing instructions, and which agent reads which.

export const AGENTS = "AGENTS.md";
export const CLAUDE = "CLAUDE.md";
const CLAUDE_FILES = [CLAUDE, ".claude/CLAUDE.md", "CLAUDE.local.md"];
const GEMINI = "GEMINI.md";

interface Habits {
  readonly label: string;
  /** The first group of which a file exists is read. */
  readonly groups: readonly (readonly string[])[];
  /** Whether `@path` brings another file in. */
  readonly imports: boolean;
}

export const HABITS: Readonly<Record<string, Habits>> = {
  claude: { label: "Claude Code", groups: [CLAUDE_FILES, [AGENTS]], imports: true },
  codex: { label: "Codex", groups: [["AGENTS.override.md"], [AGENTS]], imports: false },
  copilot: { label: "Copilot CLI", groups: [[AGENTS, CLAUDE, GEMINI]], imports: false },
  gemini: { label: "Gemini CLI", groups: [[GEMINI]], imports: true },
  opencode: { label: "OpenCode", groups: [[AGENTS], [CLAUDE]], imports: false },
};
/** For an agent that joined from a shell or through plain MCP. */
const UNKNOWN: Habits = { label: "", groups: [[AGENTS, ...CLAUDE_FILES]], imports: true };

const MOST_BYTES = 4 << 20;
const MOST_FILES = 50;
const CODE = /^ {0,3}(`{3,}|~{3,})[\s\S]*?^ {0,3}\1|`[^`\n]*`/gm;

/** The text of each file of the checkout that this host's agent is given, by its real path. */
export function instructionsFor(checkout: string, host?: string): Map<string, string> {
  const { groups, imports } = HABITS[host ?? ""] ?? UNKNOWN;
  const first = groups.find((group) => group.some((name) => existsSync(join(checkout, name)))) ?? [];
  return withImports(checkout, first, imports);
}

/** The same for these files, and those that they import. */
export function withImports(checkout: string, names: readonly string[], imports = true): Map<string, string> {
  const texts = new Map<string, string>();
  const queue = names.map((name) => resolve(checkout, name));
  for (const path of queue) {
    const real = existsSync(path) ? realpathSync(path) : undefined;
    if (!real || texts.has(real) || texts.size >= MOST_FILES) continue;
    const stat = statSync(real);
    if (!stat.isFile() || stat.size > MOST_BYTES) continue;
    const text = readFileSync(real, "utf8");
    texts.set(real, text);
    const imported = imports ? [...text.replace(CODE, "").matchAll(/(?<!\S)@(\S+)/g)] : [];
    const paths = imported.map(([, target = ""]) => resolve(dirname(path), target));
    queue.push(...paths.filter((each) => pathBelow(checkout, each) !== undefined));
  }
  return texts;
}
