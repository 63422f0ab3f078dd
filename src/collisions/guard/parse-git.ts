import { basename, dirname, resolve } from "node:path";
import { type ParseArgsConfig, parseArgs } from "node:util";
import { aliasOf } from "../../git/working-files.ts";
import { commandsIn, type ShellCommand } from "../../shell/commands.ts";
import { isFolder, isKnown, UNKNOWN } from "../../shell/words.ts";

/** One run of git, with its global options applied and its arguments sorted. */
export interface GitCall {
  readonly verb: string;
  readonly cwd: string;
  /** The arguments before any `--` that are neither options nor their values. */
  readonly operands: readonly string[];
  /** Those after `--`. Undefined without one. */
  readonly paths: readonly string[] | undefined;
  /** Whether it has one of these options, each a letter or a long name. */
  has(...names: string[]): boolean;
  valuesOf(...names: string[]): (string | undefined)[];
}

const GLOBAL_VALUED = ["-C", "-c", "--git-dir", "--work-tree", "--namespace", "--config-env"];

/** The commands that can take work, each with its options that take a value. */
const VALUED: Readonly<Record<string, string>> = {
  add: "chmod",
  checkout: "b B orphan conflict",
  "checkout-index": "",
  "cherry-pick": "",
  clean: "e exclude",
  commit: "m F C c t message file author date fixup squash reuse-message reedit-message template cleanup trailer",
  merge: "",
  "read-tree": "",
  rebase: "",
  reset: "",
  restore: "s source",
  revert: "",
  rm: "",
  stage: "chmod",
  stash: "m message",
  switch: "c C create force-create orphan",
  worktree: "",
};

/** Commands that take no work. No alias can have the name of a built-in one, so git need not be asked about these. */
export const HARMLESS =
  "status|diff|log|show|branch|fetch|pull|push|merge|grep|blame|tag|remote|config|apply|mv|(?:rev|ls)-\\w+";
const IS_HARMLESS = new RegExp(`^(?:${HARMLESS})$`);
const MOST_ALIASES = 3;

/** Splits git's arguments at the verb. `folders` are the values of `-C`, in order. */
export function splitAtVerb(args: readonly string[]): {
  folders: string[];
  options: Map<string, string>;
  verb: string;
  rest: string[];
} {
  const folders: string[] = [];
  const options = new Map<string, string>();
  let at = 0;
  for (; args[at]?.startsWith("-"); at++) {
    const [name = "", joined] = (args[at] ?? "").split(/=(.*)/s);
    const value = joined ?? (GLOBAL_VALUED.includes(name) ? args[++at] : undefined) ?? "";
    if (name === "-C") folders.push(value);
    else options.set(name, value);
  }
  const [verb = UNKNOWN, ...rest] = args.slice(at);
  return { folders, options, verb, rest };
}

/** Empty for a command that takes no work. An alias can stand for several. */
export function gitCalls({ args, cwd: start, variables }: ShellCommand, aliases = 0): GitCall[] {
  const { folders, options, verb, rest } = splitAtVerb(args);
  const gitDir = options.get("--git-dir") ?? variables.get("GIT_DIR");
  const workTree = options.get("--work-tree") ?? variables.get("GIT_WORK_TREE");
  // With a git folder that belongs to other files, or with another index, Khala cannot tell what would happen.
  const isUnusual = gitDir !== undefined && basename(gitDir) !== ".git";
  if (isUnusual || variables.has("GIT_INDEX_FILE") || options.has("--help")) return [];
  const cwd = resolve(start, ...folders, workTree ?? (gitDir === undefined ? "." : dirname(gitDir)));
  if (!isKnown(verb) || (IS_HARMLESS.test(verb) && !rest.includes("--abort")) || !isFolder(cwd)) return [];
  if (Object.hasOwn(VALUED, verb)) return [callOf(verb, rest, cwd)];

  const alias = aliases < MOST_ALIASES ? aliasOf(cwd, verb) : undefined;
  const commands = alias ? commandsIn(alias.startsWith("!") ? alias.slice(1) : `git ${alias}`, cwd) : [];
  return commands
    .map((command, index) => (index < commands.length - 1 ? command : { ...command, args: [...command.args, ...rest] }))
    .flatMap((command) => (command.program === "git" ? gitCalls(command, aliases + 1) : []));
}

function callOf(verb: string, args: string[], cwd: string): GitCall {
  const options: ParseArgsConfig["options"] = {};
  for (const name of VALUED[verb]?.match(/\S+/g) ?? []) options[name] = { type: "string" };
  // The letters of the key in `-SKEYID` are no options.
  const words = args.map((arg) => (verb === "commit" && /^-S\S/.test(arg) ? "-S" : arg));
  const { tokens } = parseArgs({ args: words, options, strict: false, tokens: true });
  const end = tokens.find(({ kind }) => kind === "option-terminator")?.index;
  const operands = tokens.flatMap((token) =>
    token.kind === "positional" && token.index < (end ?? Infinity) ? token.value : [],
  );
  const valuesOf = (...names: string[]): (string | undefined)[] =>
    tokens.flatMap((token) => (token.kind === "option" && names.includes(token.name) ? [token.value] : []));
  const paths = end === undefined ? undefined : args.slice(end + 1);
  return { verb, cwd, operands, paths, valuesOf, has: (...names) => valuesOf(...names).length > 0 };
}
