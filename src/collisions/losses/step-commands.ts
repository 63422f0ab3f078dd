import { basename, join, resolve, sep } from "node:path";
import type { Step } from "../../sessions/feature.ts";
import { commandsIn, operandsOf, type ShellCommand } from "../../shell/commands.ts";
import { isFolder, isKnown, kindAt } from "../../shell/words.ts";
import { statOf } from "../../store/files.ts";
import { isWithin, pathBelow } from "../../store/paths.ts";
import { covers } from "../claims/patterns.ts";
import { TICK_MS } from "../edits/command-times.ts";
import { type Action, actionsOf } from "../guard/classify.ts";
import { splitAtVerb } from "../guard/parse-git.ts";
import type { KeptFile } from "./store.ts";

/** Programs that remove or replace the files and folders that they are given. */
const REPLACES = /^(?:rm|rmdir|unlink|trash|mv|cp|rsync|truncate|tee|remove-item|move-item)$/i;
/** Programs that may write any file that their script names. */
const SCRIPTS = /^(?:python[\d.]*|node|ruby|perl|sed|awk)$/;
/** How a script removes a folder. */
const REMOVES_TREE = /\b(?:rmtree|rmSync|rm_rf?)\b/;
/** Programs that change no file, or only those that they name. */
const PLAIN =
  /^(?:|\[|cat|cd|date|diff|echo|false|find|git|grep|head|khala|ls|mkdir|nl|printf|pwd|rg|sed|sleep|sort|stat|tail|test|touch|true|wc)$/;
/** A cheap test, so that most lines need no parsing. */
const MAY_WRITE = />\s*(?!&|\/dev\/null)\S|\b(?:tee|cp|mv|sed|perl)\s/;

/** What the commands of a step that has ended may have changed, read from their lines. */
export class StepCommands {
  readonly #step: Step;
  readonly #checkout: string;
  #commands: ShellCommand[] | undefined;
  #actions: Action[] | undefined;

  constructor(step: Step, checkout: string) {
    this.#step = step;
    this.#checkout = checkout;
  }

  /** The files that the lines name as their output, and that have indeed changed. */
  written(): string[] {
    if (!this.#step.commands.some(({ line }) => MAY_WRITE.test(line))) return [];
    const named = this.#parsed().flatMap((command) => [
      ...command.overwrites,
      ...command.appends,
      ...targetsOf(command),
    ]);
    return [...new Set(named)]
      .filter((path) => kindAt(path) === "file" && (statOf(path)?.ctimeMs ?? 0) >= this.#step.from - TICK_MS)
      .flatMap((path) => pathBelow(this.#checkout, path) ?? [])
      .filter((path) => !/^\.(?:khala|git)\//.test(path));
  }

  /** Whether a command names the file, or a folder above it, as something to write or remove. */
  names(file: string): boolean {
    return this.#parsed().some((command) => {
      const { program, args, cwd, overwrites } = command;
      const removes = program === "find" ? args.some((arg) => /^(?:-delete|rm)$/.test(arg)) : REPLACES.test(program);
      const operands = removes && !/^(?:cp|rsync)$/.test(program) ? operandsOf(args) : [];
      const targets = [...overwrites, ...targetsOf(command), ...operands.map((operand) => resolve(cwd, operand))];
      // A glob has stayed as it was written, if its files are gone by now.
      return targets.some((target) => isWithin(target, file) || covers(withSlashes(target), withSlashes(file)));
    });
  }

  /** The git command that reached this file, for when the guard did not see it coming. */
  gitCommandOn(checkout: string, { path, stash }: KeptFile): string | undefined {
    const file = join(checkout, path);
    this.#actions ??= this.#parsed().flatMap(actionsOf);
    return this.#actions.find((action) => {
      if (stash) return action.kind === "pop" || action.kind === "drop";
      if (action.kind === "remove-worktree") return !isFolder(checkout);
      if (!isWithin(checkout, action.cwd)) return false;
      if (action.kind === "clean") return !statOf(file);
      if (action.kind !== "discard" && action.kind !== "stash") return false;
      return (
        action.pathspecs?.some((spec) => /^:|[*?]/.test(spec) || isWithin(resolve(action.cwd, spec), file)) ?? true
      );
    })?.label;
  }

  /** For commands whose files Khala cannot work out. Too loose to blame a sibling, but enough not to alarm a session about its own change. */
  mayHaveWritten(path: string): boolean {
    const isMentioned = this.#step.commands.some(({ line }) => {
      const removesFolder = REMOVES_TREE.test(line) && path.split("/").some((name) => line.includes(name));
      return removesFolder || line.includes(basename(path));
    });
    return this.#parsed().some(({ program, args }) => {
      if (program === "patch" || (REPLACES.test(program) && !args.every(isKnown))) return true;
      if (SCRIPTS.test(program)) return isMentioned && writesByScript(program, args);
      return program === "git" && isOpaqueGit(args);
    });
  }

  /** Whether a build tool, a package manager or another program with files of its own ran. */
  ranTool(): boolean {
    return this.#parsed().some(({ program }) => !PLAIN.test(program) && !REPLACES.test(program));
  }

  /** A host reports the shell's folder only after the line has changed it, so both it and the top are tried. */
  #parsed(): ShellCommand[] {
    const folders = [...new Set([this.#step.cwd, this.#checkout])];
    this.#commands ??= this.#step.commands.flatMap(({ line }) => folders.flatMap((each) => commandsIn(line, each)));
    return this.#commands;
  }
}

function withSlashes(path: string): string {
  return path.replaceAll(sep, "/");
}

/** What a command writes besides its output. */
function targetsOf({ program, args, cwd }: ShellCommand): string[] {
  const operands = operandsOf(args).map((operand) => resolve(cwd, operand));
  if (/^(?:cp|mv|rsync)$/.test(program)) return operands.slice(-1);
  const isInPlace = /^(?:sed|perl)$/.test(program) && editsInPlace(args);
  return program === "tee" || isInPlace ? operands.filter((path) => kindAt(path) === "file") : [];
}

function editsInPlace(args: readonly string[]): boolean {
  return args.some((arg) => /^-[a-zA-Z0]*i|^--in-place/.test(arg));
}

/** An edit in place, or a script on the line itself. Running or reading a file changes nothing. */
function writesByScript(program: string, args: readonly string[]): boolean {
  if (editsInPlace(args)) return true;
  return !/^(?:sed|awk)$/.test(program) && (args.length === 0 || args.some((arg) => /^-[ce]?$/.test(arg)));
}

function isOpaqueGit(args: readonly string[]): boolean {
  const { verb, rest } = splitAtVerb(args);
  if (/^(?:apply|am|merge|rebase|revert|cherry-pick|mv)$/.test(verb)) return true;
  const picksFiles =
    rest.some((arg) => !arg.startsWith("-") && !isKnown(arg)) ||
    rest.some((arg) => /^(?:-p|--patch|--pathspec-from-file.*)$/.test(arg));
  return picksFiles && /^(?:checkout|restore|reset|stash|clean|rm)$/.test(verb);
}
