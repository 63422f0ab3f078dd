import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { pathBelow } from "../../store/paths.ts";

// The files from which agents take a project's standing instructions.

export const AGENTS = "AGENTS.md";
/** The files to which a project's instructions are usually added, in the order of preference. */
export const USUAL_FILES = [AGENTS, "CLAUDE.md", ".claude/CLAUDE.md"];

/** Where one host's agent takes its instructions from. */
export interface InstructionFiles {
  /** The host, as people call it. */
  readonly label: string;
  /** The first group of which a file exists is read. */
  readonly groups: readonly (readonly string[])[];
  /** Whether `@path` brings another file in. */
  readonly imports: boolean;
  /** The file to create where only this host is used. A project that has it is taken to use this host. */
  readonly ownFile?: string;
}

/** The hosts that this process knows. The front end that opens a project names them. */
export class KnownHosts {
  all: readonly { readonly name: string; readonly instructions: InstructionFiles }[] = [];

  filesOf(host: string | undefined): InstructionFiles | undefined {
    return this.all.find(({ name }) => name === host)?.instructions;
  }
}

/** For an agent that joined from a shell or through plain MCP. */
const UNKNOWN: InstructionFiles = { label: "", groups: [[...USUAL_FILES, "CLAUDE.local.md"]], imports: true };

const MOST_BYTES = 4 << 20;
const MOST_FILES = 50;
const CODE = /^ {0,3}(`{3,}|~{3,})[\s\S]*?^ {0,3}\1|`[^`\n]*`/gm;

/** The text of each file of the checkout that an agent is given, by its real path. */
export function instructionsFor(checkout: string, { groups, imports } = UNKNOWN): Map<string, string> {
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
