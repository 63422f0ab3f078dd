/** Programs that run the rest of their arguments as a command, each with its options that take a value. */
const WRAPPERS = new Map<string, readonly string[]>([
  ["builtin", []],
  ["command", []],
  ["env", ["-u", "--unset", "-C", "--chdir"]],
  ["exec", ["-a"]],
  ["nice", ["-n"]],
  ["nohup", []],
  ["stdbuf", ["-i", "-o", "-e"]],
  ["sudo", ["-u", "-g"]],
  ["time", ["-f", "-o"]],
  ["timeout", ["-s", "-k"]],
  ["xargs", ["-I", "-n", "-P", "-d", "-L"]],
]);

export interface Unwrapped {
  readonly words: readonly string[];
  /** The `NAME=value` words before them. */
  readonly assignments: readonly string[];
  /** Where `env -C` runs them. */
  readonly folder: string;
}

export function programOf(word: string): string {
  return word.slice(Math.max(word.lastIndexOf("/"), word.lastIndexOf("\\")) + 1).replace(/\.exe$/i, "");
}

/** The command behind any wrappers. `input` is what `xargs` would add to it. */
export function unwrap(all: readonly string[], input: string): Unwrapped {
  const assignments: string[] = [];
  let [words, folder] = [all, "."];
  for (let valued = WRAPPERS.get(programOf(words[0] ?? "")); valued; valued = WRAPPERS.get(programOf(words[0] ?? ""))) {
    const wrapper = programOf(words[0] ?? "");
    let start = 1;
    for (; /^-|^\w+=/.test(words[start] ?? ""); start++) {
      const word = words[start] ?? "";
      // This only looks the command up.
      if (wrapper === "command" && /^-[vV]/.test(word)) return { words: [], assignments, folder };
      if (!word.startsWith("-")) assignments.push(word);
      if (wrapper === "env" && (word === "-C" || word === "--chdir")) folder = words[start + 1] ?? folder;
      if (valued.includes(word)) start++;
    }
    words = words.slice(wrapper === "timeout" ? start + 1 : start);
    if (wrapper === "xargs" && words.length > 0) words = [...words.filter((word) => word !== "{}"), input];
  }
  return { words, assignments, folder };
}
