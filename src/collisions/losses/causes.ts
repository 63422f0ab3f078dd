import { basename, join, resolve } from "node:path";
import { openEdit } from "../../sessions/activity.ts";
import type { CommandRun } from "../../sessions/feature.ts";
import type { Session } from "../../sessions/session.ts";
import { sessionOf } from "../../sessions/siblings.ts";
import { workers } from "../../sessions/workers.ts";
import { commandsIn, operandsOf, type ShellCommand } from "../../shell/commands.ts";
import { isKnown } from "../../shell/words.ts";
import { isWithin } from "../../store/paths.ts";
import type { Run } from "../guard/runs.ts";
import type { KeptFile } from "./store.ts";

/** Who changed a file, and by what kind of command. */
export interface Cause {
  readonly author: string;
  readonly name: string;
  readonly label: string | null;
  readonly effect?: Run["effect"];
}

/** Programs that remove or replace the files and folders that they are given. */
const REPLACES = /^(?:rm|rmdir|unlink|trash|mv|cp|rsync|truncate|tee|remove-item|move-item)$/i;
/** Programs that may write any file that their script names. */
const SCRIPTS = /^(?:python[\d.]*|node|ruby|perl|sed|awk)$/;

/** The latest command that the guard saw coming for this file. `runs` are newest first. */
export function runAgainst(runs: readonly Run[], author: string, file: KeptFile): Run | undefined {
  return runs.find(({ at, stash, checkoutId, taken }) =>
    file.stash
      ? stash === file.stash
      : !stash && at >= file.keptAt && checkoutId === file.checkoutId && taken[author]?.includes(file.path),
  );
}

/** The sibling whose edit tool wrote the file after it was kept. */
export function editorOf({ project, worker }: Session, checkout: string, file: KeptFile): Cause | undefined {
  const editor = workers(project).find((other) => {
    const edit = other.author === worker.author ? undefined : openEdit(sessionOf(project, other), file.path);
    return edit?.checkout === checkout && edit.at >= file.keptAt && !edit.byCommand;
  });
  return editor && { author: editor.author, name: editor.name, label: null };
}

/** What a session's latest commands may have changed. Only the guard's commands are known for sure: see `runAgainst`. */
export class StepCommands {
  readonly #lines: readonly string[];
  readonly #folders: readonly string[];
  #commands: ShellCommand[] | undefined;

  /** A host reports the shell's folder only after the line has changed it, so both it and the top are tried. */
  constructor(runs: readonly CommandRun[], folders: readonly string[]) {
    this.#lines = runs.map(({ line }) => line);
    this.#folders = [...new Set(folders)];
  }

  /** Whether a command names the file, or a folder above it, as something to write or remove. */
  names(checkout: string, path: string): boolean {
    const file = join(checkout, path);
    return this.#parsed().some(({ program, args, cwd, overwrites }) => {
      if (overwrites.includes(file)) return true;
      const isRemoval = program === "find" ? args.some((arg) => /^(?:-delete|rm)$/.test(arg)) : REPLACES.test(program);
      // A copy changes only its last operand.
      const operands = operandsOf(args).slice(/^(?:cp|rsync)$/.test(program) ? -1 : 0);
      return isRemoval && operands.some((operand) => isWithin(resolve(cwd, operand), file));
    });
  }

  /** The same for commands whose files Khala cannot work out. Good enough to spare their own session an alarm. */
  mayHaveWritten(path: string): boolean {
    const isMentioned = this.#lines.some((line) => line.includes(basename(path)));
    return this.#parsed().some(({ program, args }) => {
      if (program === "patch" || (REPLACES.test(program) && !args.every(isKnown))) return true;
      if (SCRIPTS.test(program)) return isMentioned && writesByScript(program, args);
      if (program !== "git") return false;
      const [verb = "", ...rest] = args.filter(
        (arg, index) => !arg.startsWith("-") && !/^-[Cc]$/.test(args[index - 1] ?? ""),
      );
      if (/^(?:apply|am|merge|rebase|revert|cherry-pick|mv)$/.test(verb)) return true;
      const isOpaque = !rest.every(isKnown) || args.some((arg) => /^(?:-p|--patch|--pathspec-from-file.*)$/.test(arg));
      return isOpaque && /^(?:checkout|restore|reset|stash|clean|rm)$/.test(verb);
    });
  }

  #parsed(): ShellCommand[] {
    this.#commands ??= this.#lines.flatMap((line) => this.#folders.flatMap((folder) => commandsIn(line, folder)));
    return this.#commands;
  }
}

/** An edit in place, or a script on the line itself. Running or reading a file changes nothing. */
function writesByScript(program: string, args: readonly string[]): boolean {
  if (program === "sed" || program === "awk") return args.some((arg) => /^-[a-zA-Z]*i|^--in-place/.test(arg));
  return args.length === 0 || args.some((arg) => /^-[a-z0]*[cei]|^-$/.test(arg));
}
