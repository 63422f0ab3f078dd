import { resolve } from "node:path";
import type * as Unbash from "unbash";
import { expand, isFolder, isKnown, outputOf, type Scope, textOf, UNKNOWN } from "./words.ts";
import { programOf, unwrap } from "./wrappers.ts";

/** One simple command that a line may run. Its words are unquoted and expanded, and may hold `UNKNOWN`. */
export interface ShellCommand {
  /** Without its folder, and without wrappers such as `env` or `timeout`. */
  readonly program: string;
  readonly args: readonly string[];
  readonly cwd: string;
  /** The variables that the line has set. */
  readonly variables: ReadonlyMap<string, string>;
  /** The files that its output replaces, and those that it is added to, as absolute paths. */
  readonly overwrites: readonly string[];
  readonly appends: readonly string[];
}

const SHELLS = ["sh", "bash", "zsh", "dash", "ksh"];
/** Far above real use. They bound the work on loops, and on functions that call themselves. */
const [MOST_NODES, MOST_DEPTH] = [50_000, 200];

/**
 * The commands of a shell line in order, those of both branches of a condition included. Quoted text and here-documents
 * are data, unless a shell is given them to run. Commands that run in an unknown folder are left out.
 * With `isPending` the line has yet to run, so the folders are as it will find them.
 */
export function commandsIn(line: string, cwd: string, { isPending = false } = {}): ShellCommand[] {
  const reader = new LineReader(isPending);
  reader.read(line, { cwd, variables: new Map() });
  return reader.commands;
}

/** The arguments before `--` that are no options, and all after it. */
export function operandsOf(args: readonly string[]): string[] {
  const end = args.includes("--") ? args.indexOf("--") : args.length;
  return [...args.slice(0, end).filter((arg) => !arg.startsWith("-")), ...args.slice(end + 1)].filter(isKnown);
}

class LineReader {
  readonly commands: ShellCommand[] = [];
  // Few hooks parse a line. An import would slow every spawned one, and none can wait for `import()`.
  readonly #unbash: typeof Unbash = require("unbash");
  readonly #functions = new Map<string, Unbash.SyntaxNode>();
  readonly #folders: (string | undefined)[] = [];
  readonly #isPending: boolean;
  #nodes = 0;
  #depth = 0;

  constructor(isPending: boolean) {
    this.#isPending = isPending;
  }

  read(line: string, scope: Scope): void {
    if (this.#depth < MOST_DEPTH) this.#visit(this.#unbash.parse(line), scope);
  }

  #visit(node: Unbash.SyntaxNode, scope: Scope, input = UNKNOWN): void {
    if (++this.#nodes > MOST_NODES || this.#depth > MOST_DEPTH) return;
    this.#depth++;
    if (node.type === "Function") this.#functions.set(node.name.value, node.body);
    else if (node.type === "For") this.#loop(node, scope);
    else if (node.type === "Pipeline" && node.commands.length > 1) this.#pipeline(node, scope);
    else {
      const isApart = /^(?:Subshell|CommandExpansion|ProcessSubstitution)$/.test(node.type);
      const inner = isApart || (node.type === "Statement" && node.background) ? copyOf(scope) : scope;
      const { cwd } = inner;
      this.#unbash.forEachChild(node, (child) => this.#visit(child, inner, input));
      // Without `&&` or `||`, the line goes on where it was.
      if (node.type === "Statement" && node.command.type === "Command" && this.#hasFailedCd(inner)) inner.cwd = cwd;
      if (node.type === "Command") this.#command(node, scope, input);
    }
    this.#depth--;
  }

  /** Any other command may have made the folder, or have the shell exit on a failure. */
  #hasFailedCd({ cwd }: Scope): boolean {
    if (!this.#isPending || cwd === undefined) return false;
    return this.commands.every(({ program }) => program === "cd" || program === "") && !isFolder(cwd);
  }

  #loop({ name, wordlist, body }: Unbash.For, scope: Scope): void {
    for (const word of wordlist ?? []) this.#visit(word, scope);
    for (const value of wordlist?.flatMap((word) => expand(word, scope)) ?? [UNKNOWN]) {
      scope.variables.set(name.value, value);
      this.#visit(body, scope);
    }
  }

  #pipeline({ commands }: Unbash.Pipeline, scope: Scope): void {
    const before: string[] = [];
    for (const command of commands) {
      this.#visit(command, copyOf(scope), outputOf(before.join(" | "), scope));
      const words = command.type === "Command" ? [command.name, ...command.args] : [];
      before.push(words.map((word) => word?.text).join(" "));
      // No longer pipeline's output is known.
      if (before.length > 2) before.splice(0, 3, UNKNOWN);
    }
  }

  #command(node: Unbash.Command, outer: Scope, input: string): void {
    const given = [node.name ?? [], node.args].flat();
    const all = given.flatMap((word) => (word.type === "Word" ? expand(word, outer) : []));
    const { words, assignments, folder } = unwrap(all, input);
    const [name = "", ...args] = words;
    const program = programOf(name);
    if (program === "cd" || program === "pushd" || program === "popd") this.#changeFolder(program, args, outer);
    if (program === "read") outer.variables.set(args.at(-1) ?? "REPLY", input);
    // Assignments before a command hold for it alone.
    const scope = name === "" || given.some(({ type }) => type === "Assignment") ? outer : copyOf(outer);
    for (const each of [...node.prefix, ...given]) {
      if (each.type !== "Assignment") continue;
      scope.variables.set(each.name, each.value.type === "Word" ? textOf(each.value, scope) : UNKNOWN);
    }
    for (const word of assignments) scope.variables.set(word.replace(/=.*/s, ""), word.slice(word.indexOf("=") + 1));
    scope.cwd = folderFrom(scope.cwd, folder);

    const body = this.#functions.get(name);
    if (body) this.#visit(body, outer);
    else if (program === "eval") this.read(args.join(" "), outer);
    else if (SHELLS.includes(program)) this.read(scriptOf(node, args, scope), scope);
    const { cwd, variables } = scope;
    if (cwd === undefined) return;
    const targetsOf = (operator: RegExp): string[] =>
      node.redirects.flatMap((each) =>
        each.type === "Redirect" && operator.test(each.operator) && each.target
          ? resolve(cwd, textOf(each.target, scope))
          : [],
      );
    this.commands.push({ program, args, cwd, variables, overwrites: targetsOf(/^&?>\|?$/), appends: targetsOf(/>>/) });
  }

  #changeFolder(program: string, args: readonly string[], scope: Scope): void {
    const { cwd, variables } = scope;
    const given = args.find((arg) => !/^-./.test(arg)) ?? UNKNOWN;
    if (program === "pushd") this.#folders.push(cwd);
    if (program === "popd") scope.cwd = this.#folders.pop();
    else scope.cwd = folderFrom(cwd, given === "-" ? (variables.get("OLDPWD") ?? UNKNOWN) : given);
    variables.set("OLDPWD", cwd ?? UNKNOWN);
  }
}

function copyOf({ cwd, variables }: Scope): Scope {
  return { cwd, variables: new Map(variables) };
}

function folderFrom(cwd: string | undefined, path: string): string | undefined {
  const folder = resolve(cwd ?? UNKNOWN, path);
  return isKnown(folder) ? folder : undefined;
}

/** What a shell is given to run, by `-c` or on its input. */
function scriptOf({ redirects }: Unbash.Command, args: readonly string[], scope: Scope): string {
  const option = args.findIndex((arg) => /^-[a-z]*c[a-z]*$/.test(arg));
  if (option >= 0) return args.slice(option + 1).find((arg) => !arg.startsWith("-")) ?? "";
  const runsFile = args.some((arg, index) => !arg.startsWith("-") && !args[index - 1]?.match(/^-[a-z]*[os]$/));
  const input = runsFile ? undefined : redirects.findLast(({ type }) => type !== "Redirect");
  if (input?.type === "HereDoc") return input.body.text;
  return input?.target ? textOf(input.target, scope) : "";
}
