import { resolve } from "node:path";
import { locate } from "../../git/locate.ts";
import { isUnfinished } from "../../git/operations.ts";
import { isRevision } from "../../git/working-files.ts";
import { operandsOf, type ShellCommand } from "../../shell/commands.ts";
import { isKnown, kindAt } from "../../shell/words.ts";
import { type GitCall, gitCalls, HARMLESS, splitAtVerb } from "./parse-git.ts";

/** Which of a checkout's changes a command acts on. `tracked` is staged or unstaged, and `all` adds untracked files. */
export type ChangeKinds = "unstaged" | "staged" | "tracked" | "all";

type Deed =
  /** Without `pathspecs`, on the whole checkout. */
  | { kind: "discard" | "stash" | "stage" | "unstage" | "commit"; reach: ChangeKinds; pathspecs?: readonly string[] }
  | { kind: "clean"; args: readonly string[] }
  | { kind: "delete"; paths: readonly string[] }
  | { kind: "remove-worktree"; worktree: string }
  /** Without `entry`, on all of them. */
  | { kind: "pop" | "apply" | "drop"; entry?: string };

/** What one command does to uncommitted work. `label` names the command in Khala's own words, never the session's. */
export type Action = Readonly<Deed & { label: string; cwd: string }>;

type Labelled = Deed & { label?: string };

/** A cheap test, so that most lines need no parsing. */
export const MAY_TAKE_WORK = new RegExp(
  String.raw`\bgit\b(?! (?:${HARMLESS})(?![\w-]))|\brm\s|\bgit merge --abort|\bgit show\s[^>]{1,500}>`,
);

export function actionsOf(command: ShellCommand): Action[] {
  if (command.program === "rm") return removal(command);
  if (command.program !== "git") return [];
  if (splitAtVerb(command.args).verb === "show") return overwriting(command);
  return gitCalls(command).flatMap((call) =>
    deedsOf(call).map((deed) => ({ ...deed, label: `git ${deed.label ?? call.verb}`, cwd: call.cwd })),
  );
}

/** `git show HEAD:FILE > FILE` is a checkout by another name. */
function overwriting({ overwrites, cwd }: ShellCommand): Action[] {
  const pathspecs = overwrites.filter((path) => kindAt(path) === "file");
  return pathspecs.map((path) => ({
    kind: "discard",
    reach: "tracked",
    pathspecs: [path],
    label: "git show >FILE",
    cwd,
  }));
}

function removal({ args, cwd }: ShellCommand): Action[] {
  if (!args.some((arg) => /^-[a-z]*r|^--recursive$/i.test(arg))) return [];
  const paths = operandsOf(args).flatMap((path) => (path === "" ? [] : resolve(cwd, path)));
  return [{ kind: "delete", paths, label: "rm -r", cwd }];
}

function deedsOf(call: GitCall): Labelled[] {
  const { verb, operands, paths, has } = call;
  // The user picks the parts, or the paths are in a file, or nothing is changed at all.
  if (has("h", "help", "dry-run", "p", "patch", "interactive", "pathspec-from-file")) return [];
  const named = [...operands, ...(paths ?? [])];
  const whole = (label: string): Labelled[] => [{ kind: "discard", reach: "tracked", label }];
  switch (verb) {
    case "reset":
      if (has("hard")) return whole("reset --hard");
      if (has("merge")) return [{ kind: "discard", reach: "staged", label: "reset --merge" }];
      return has("soft", "keep") ? [] : onPaths("unstage", "staged", afterRevision(call).pathspecs, "or all");
    case "checkout":
      return checkout(call);
    case "switch":
      return has("f", "force", "discard-changes") ? whole("switch --discard-changes") : [];
    case "restore":
      if (has("S", "staged") && !has("W", "worktree")) return onPaths("unstage", "staged", named);
      return onPaths("discard", has("S", "staged", "s", "source") ? "tracked" : "unstaged", named);
    case "rm":
      if (has("cached")) return onPaths("unstage", "staged", named);
      return has("f", "force") && !has("n") ? onPaths("discard", "tracked", named) : [];
    case "checkout-index":
      return has("f", "force") && !has("prefix") ? onPaths("discard", "unstaged", has("a", "all") ? ["."] : named) : [];
    case "read-tree":
      return has("reset") && has("u") && !has("n") ? whole("read-tree --reset") : [];
    case "rebase":
    case "merge":
    case "cherry-pick":
    case "revert": {
      // Agents also run these just in case, and then git does nothing.
      if (!has("abort", "skip") || !isUnfinished(locate(call.cwd))) return [];
      const label = `${verb} ${has("abort") ? "--abort" : "--skip"}`;
      return [{ kind: "discard", reach: verb === "rebase" ? "tracked" : "staged", label }];
    }
    case "clean":
      return clean(call, named);
    case "add":
    case "stage":
      if (has("n", "N", "intent-to-add", "i")) return [];
      if (has("u", "update")) return onPaths("stage", "tracked", named, "or all");
      return onPaths("stage", "all", named, has("A", "all") ? "or all" : undefined);
    case "commit":
      return commit(call, named);
    case "stash":
      return stash(call);
    case "worktree": {
      // Without force, git refuses to remove a worktree that has changes.
      const [action, worktree] = named;
      if (action !== "remove" || !worktree || !has("f", "force")) return [];
      return [{ kind: "remove-worktree", worktree, label: "worktree remove --force" }];
    }
    default:
      return [];
  }
}

/** Paths that only running the line would tell are left out. */
function onPaths(
  kind: Extract<Deed, { reach: ChangeKinds }>["kind"],
  reach: ChangeKinds,
  given: readonly string[],
  otherwise?: "or all",
): Labelled[] {
  if (given.length === 0) return otherwise ? [{ kind, reach }] : [];
  const pathspecs = given.filter((path) => path !== "" && isKnown(path));
  return pathspecs.length > 0 ? [{ kind, reach, pathspecs }] : [];
}

/** Without `--`, only git can tell whether the first operand is a revision or a path. */
function afterRevision({ operands, paths, cwd }: GitCall): { hasRevision: boolean; pathspecs: readonly string[] } {
  const [first] = operands;
  if (paths || first === undefined) return { hasRevision: first !== undefined, pathspecs: paths ?? [] };
  const hasRevision = first === "-" || !isKnown(first) || (first !== ":/" && isRevision(cwd, first));
  return { hasRevision, pathspecs: operands.slice(hasRevision ? 1 : 0) };
}

function checkout(call: GitCall): Labelled[] {
  const { hasRevision, pathspecs } = afterRevision(call);
  const onFiles = onPaths("discard", hasRevision ? "tracked" : "unstaged", pathspecs);
  if (!call.has("f", "force")) return onFiles;
  // A name that is neither a revision nor a file is a branch that only a remote has so far.
  const isSwitch = pathspecs.length === 0 || (!call.paths && !hasRevision && !isPath(call.cwd, pathspecs[0] ?? ""));
  return isSwitch ? [{ kind: "discard", reach: "tracked", label: "checkout --force" }] : onFiles;
}

function isPath(cwd: string, word: string): boolean {
  return /^:|[*?]/.test(word) || kindAt(resolve(cwd, word)) !== undefined;
}

function clean({ has, valuesOf }: GitCall, named: readonly string[]): Labelled[] {
  const forces = valuesOf("f", "force").map(() => "-f");
  const excludes = valuesOf("e", "exclude").map((pattern) => `--exclude=${pattern}`);
  const flags = ["d", "x", "X"].filter((flag) => has(flag)).map((flag) => `-${flag}`);
  const args = [...forces, ...flags, ...excludes, "--", ...named];
  return forces.length === 0 || has("n", "i") || !args.every(isKnown) ? [] : [{ kind: "clean", args }];
}

function commit({ has }: GitCall, named: readonly string[]): Labelled[] {
  if (has("short", "porcelain")) return [];
  if (has("a", "all")) return [{ kind: "commit", reach: "tracked", label: "commit -a" }];
  const own = onPaths("commit", "tracked", named);
  // With paths, a commit leaves out whatever else is staged.
  const isOnly = has("o", "only") || (named.length > 0 && !has("i", "include"));
  return isOnly ? own : [...own, { kind: "commit", reach: "staged" }];
}

function stash({ operands, paths = [], has }: GitCall): Labelled[] {
  const [action = "push", ...rest] = operands;
  const label = `stash ${action}`;
  if (action === "pop" || action === "apply" || action === "drop") {
    return [{ kind: action, entry: rest[0] ?? "0", label }];
  }
  if (action === "branch") return [{ kind: "pop", entry: rest[1] ?? "0", label }];
  if (action === "clear") return [{ kind: "drop", label }];
  if (action !== "push" && action !== "save") return [];
  const tracked = has("S", "staged") ? "staged" : has("k", "keep-index") ? "unstaged" : "tracked";
  const reach = has("u", "include-untracked", "a", "all") ? "all" : tracked;
  return onPaths("stash", reach, action === "save" ? [] : [...rest, ...paths], "or all");
}
