import { readdirSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { resolve } from "node:path";
import type Picomatch from "picomatch";
import type { Word, WordPart } from "unbash";
import { locate } from "../git/locate.ts";

/** Stands in a word for what only running the line would tell. No real argument can hold it. */
export const UNKNOWN = "\0";

/** What a shell knows at one point of a line. */
export interface Scope {
  /** Undefined after a `cd` to an unknown folder. */
  cwd: string | undefined;
  readonly variables: Map<string, string>;
}

const MOST_MATCHES = 1000;
/** Matching time grows with the power of their number. */
const MOST_WILDCARDS = 6;
const LISTS_CHANGES = /^git (?:diff(?: HEAD)? --name-only(?: HEAD)?|ls-files (?:-m|--modified))$/;
const LISTS_STATUS = /^git status (?:--porcelain|--short|-s) ?\| ?(?:awk '\{ ?print \$(?:2|NF) ?\}'|cut -c ?4-)$/;

export function isKnown(word: string): boolean {
  return !word.includes(UNKNOWN);
}

/** The output of the few commands that agents use to name a folder, or all changed files, for another command. */
export function outputOf(command: string, { cwd }: Scope): string {
  const text = command.trim().replace(/\s+/g, " ");
  if (cwd && text === "pwd") return cwd;
  if (cwd && text === "git rev-parse --show-toplevel" && isFolder(cwd)) return locate(cwd).checkout;
  return LISTS_CHANGES.test(text.replace(" -z", "")) || LISTS_STATUS.test(text) ? ":/" : UNKNOWN;
}

/** The word as one string, as in an assignment. */
export function textOf(word: Word, scope: Scope): string {
  const text = word.parts ? word.parts.map((part) => textOfPart(part, scope)).join("") : word.value;
  return /^~(?:\/|$)/.test(word.text) ? homedir() + text.slice(1) : text;
}

/** The arguments that a word becomes. */
export function expand(word: Word, scope: Scope): string[] {
  const text = textOf(word, scope);
  const types = word.parts?.map(({ type }) => type) ?? [];
  if (!isKnown(text)) return [text];
  if (types.length === 1 && /^(?:Simple|Parameter)Expansion$/.test(types[0] ?? "")) return text.match(/\S+/g) ?? [];
  const isPattern = types.includes("Glob") || types.includes("BraceExpansion");
  const matches = isPattern && scope.cwd ? filesMatching(text, scope.cwd) : [];
  return matches.length > 0 ? matches : [text];
}

function textOfPart(part: WordPart, scope: Scope): string {
  switch (part.type) {
    case "DoubleQuoted":
      return part.parts.map((inner) => textOfPart(inner, scope)).join("");
    case "SimpleExpansion":
    case "ParameterExpansion":
      return variable(/^\$\{?(\w+)(?::\?)?\}?$/.exec(part.text)?.[1] ?? "", scope);
    case "CommandExpansion":
      return outputOf(part.text.replace(/^(?:\$\(|`)|[)`]$/g, ""), scope);
    case "BraceExpansion":
      return part.text;
    default:
      return "value" in part ? part.value : UNKNOWN;
  }
}

function variable(name: string, { cwd, variables }: Scope): string {
  if (name === "PWD") return cwd ?? UNKNOWN;
  return variables.get(name) ?? (name === "HOME" ? homedir() : UNKNOWN);
}

function filesMatching(pattern: string, cwd: string): string[] {
  if ((pattern.match(/\*+|\{/g)?.length ?? 0) > MOST_WILDCARDS) return [];
  // Few lines have a glob. An import would slow every spawned hook, and none can wait for `import()`.
  const picomatch: typeof Picomatch = require("picomatch");
  let found = [""];
  for (const [index, segment] of pattern.split("/").entries()) {
    const isMatch = /[*?[{]/.test(segment) ? picomatch(segment, { windows: false }) : undefined;
    found = found.slice(0, MOST_MATCHES).flatMap((path) => {
      const start = index === 0 ? "" : `${path}/`;
      if (!isMatch) return start + segment;
      return listing(resolve(cwd, start))
        .filter((name) => isMatch(name))
        .map((name) => start + name);
    });
  }
  return found;
}

function listing(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    // As for the shell, a glob matches nothing in what cannot be listed.
    return [];
  }
}

export function kindAt(path: string): "file" | "folder" | undefined {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (stats?.isFile()) return "file";
    return stats?.isDirectory() ? "folder" : undefined;
  } catch {
    // A word can be too long for a path, or hold a character that none may.
    return undefined;
  }
}

export function isFolder(path: string): boolean {
  return kindAt(path) === "folder";
}
