import { join, relative, sep } from "node:path";
import { pathList } from "../../text/lists.ts";
import { inline, wrap } from "../../text/quote.ts";
import { who } from "../wording.ts";
import type { AffectedFiles, Effect } from "./dry-run.ts";
import type { OwnedFiles } from "./owners.ts";

/** What one command would take, and from whom. */
export interface Impact extends AffectedFiles {
  readonly shares: readonly OwnedFiles[];
  /** The siblings' shares, and the files of the session that runs the command. */
  readonly theirs: readonly OwnedFiles[];
  readonly own: readonly string[];
  /** Where the line starts, and so where a command in its place would. */
  readonly cwd: string;
}

const MOST_IMPACTS = 4;
const MOST_PATHS = 8;
const MOST_COMMAND_LENGTH = 600;

const HARM: Record<Effect, string> = {
  discard: "would destroy",
  stash: "would take off the disk",
  commit: "would put into your commit",
  "remove-checkout": "would delete a whole checkout, with",
  "move-stash": "would move into your checkout",
  "drop-stash": "would destroy",
};

/** For when a command was run for more than its files. */
const TIPS: Record<string, string> = {
  "git reset --hard": "To move the branch, `git reset --keep COMMIT` spares uncommitted work.",
  "git checkout --force": "To switch branches, leave out the force, or add a worktree.",
  "git switch --discard-changes": "To switch branches, leave out the force, or add a worktree.",
  "git stash push": "For a clean tree to test in, add a worktree.",
};

export function stopText(all: readonly Impact[]): string {
  const impacts = all.slice(0, MOST_IMPACTS);
  const reports = impacts.flatMap(({ label, effect, stash, theirs }) =>
    theirs.slice(0, MOST_IMPACTS).map(({ owner, paths }) => {
      const work = stash ? `the work in ${stash.name}` : "the uncommitted work";
      return `\`${label}\` ${HARM[effect]} ${work} of ${who(owner)}: ${pathList(paths, MOST_PATHS)}`;
    }),
  );
  return [
    "Khala stopped this command, and none of it ran: it would take another live session's work.",
    wrap(reports),
    ...new Set(impacts.flatMap((impact) => [narrower(impact), TIPS[impact.label] ?? []].flat())),
    "Run the same command again only if the user wants that session's work included; ask if unsure.",
  ].join("\n");
}

/** What to do instead. */
function narrower(impact: Impact): string {
  const { effect, label, theirs, own } = impact;
  if (effect === "remove-checkout") return "Leave that checkout until its session has committed or ended.";
  if (impact.stash) {
    const verb = label === "git stash clear" ? "git stash drop" : label;
    return `All worktrees share one stash. Find your own entry with \`git stash list\`, and name it: \`${verb} 'stash@{N}'\`. If you have none, skip this step.`;
  }
  const others = new Set(theirs.flatMap(({ paths }) => paths));
  const shared = own.filter((path) => others.has(path));
  const onlyOwn = own.filter((path) => !others.has(path));
  if (own.length === 0)
    return `Khala knows of no changes of yours that \`${label}\` would take. Skip it, or name only your own files.`;
  const forShared =
    effect === "commit" ? "leave it out until the other session has finished" : "undo your part by editing";
  return [
    onlyOwn.length > 0 ? `Name only your own files: \`${commandFor(impact, onlyOwn)}\`.` : [],
    shared.length > 0 ? `You both changed ${pathList(shared)}, so ${forShared}.` : [],
  ]
    .flat()
    .join(" ");
}

function commandFor(impact: Impact, paths: readonly string[]): string {
  const { effect, label, checkout, cwd } = impact;
  const named = paths.map((path) => shellWord(relative(cwd, join(checkout, path)).replaceAll(sep, "/"))).join(" ");
  const files = named.length > MOST_COMMAND_LENGTH ? "YOUR_FILES" : named;
  if (effect === "stash") return `git stash push -u -- ${files}`;
  if (effect === "commit") return `git add -- ${files} && git commit -m MESSAGE -- ${files}`;
  if (label === "git clean") return `git clean -f -- ${files}`;
  if (label === "rm -r") return `rm -- ${files}`;
  if (label === "git rm") return `git rm -f -- ${files}`;
  return `git restore ${impact.reach === "unstaged" ? "" : "--staged --worktree "}-- ${files}`;
}

function shellWord(path: string): string {
  const text = inline(path, MOST_COMMAND_LENGTH);
  return /^[\p{L}\p{N}_./@+-]+$/u.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}
