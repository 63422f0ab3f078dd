import type Picomatch from "picomatch";

/** Matching time grows with the power of their number. */
export const MAX_WILDCARDS = 6;

const matchers = new Map<string, (path: string) => boolean>();

export function countWildcards(pattern: string): number {
  return pattern.match(/\*+|\{[^{},]*,/g)?.length ?? 0;
}

/**
 * Whether a claim's pattern takes in a path: the file itself, a folder above it, or a glob for either. Only `*`, `**`,
 * `?` and `{a,b}` are wild, since web frameworks name folders `(shop)` and `[id]`.
 */
export function covers(pattern: string, path: string): boolean {
  if (pattern === "." || path === pattern || path.startsWith(`${pattern}/`)) return true;
  const wild = pattern.search(/[*?{]/);
  if (wild < 0 || countWildcards(pattern) > MAX_WILDCARDS) return false;
  if (!path.startsWith(pattern.slice(0, Math.max(0, wild - 1)))) return false;
  const matches = matchers.get(pattern) ?? compile(pattern);
  matchers.set(pattern, matches);
  return matches(path);
}

function compile(pattern: string): (path: string) => boolean {
  // Few hooks meet a glob. An import would take every spawned one past two Node starts, and none can wait for `import()`.
  const picomatch: typeof Picomatch = require("picomatch");
  const glob = pattern.replace(/[[\]()!+@|]/g, "\\$&");
  const matches = picomatch(glob, { dot: true, windows: false, fastpaths: false });
  return (path) => path.split("/").some((_, index, parts) => matches(parts.slice(0, index + 1).join("/")));
}
