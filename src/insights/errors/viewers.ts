import { commandsIn, type ShellCommand } from "../../shell/commands.ts";

/** Who writes a shell line's output. */
export interface Sources {
  /** Commands that show source or prose, in which an error's name is no error. */
  readonly viewers: number;
  /** Commands that may report an error, and those that show a log. */
  readonly programs: number;
}

const FILE_VIEWERS = "cat bat nl head tail sed awk grep egrep fgrep rg ag less more jq diff get-content select-string";
/** They show what people wrote: commits, issues, manuals, and Khala's own entries. */
const TEXT_VIEWER =
  /^(?:git (?:-[cC] \S+ |--\S+ )*(?:diff|show|log|blame|grep|reflog|status|branch|cat-file)|gh (?:pr|issue) (?:view|diff|list)|man|(?:node \S*|npx (?:-\S+ )*)?khala(?:\.cjs)?|\S+ help(?:-search)?|.* --(?:help|explain))(?: |$)/;
/** They print nothing, or only what helps to read the rest. */
const QUIET = "cd pushd popd pwd export set echo printf ls find wc sort uniq cut tr tee true sleep test [";
const LOG = /\.(?:log|out|err|output)(?:\.\d+)?$|(?:^|[/_-])(?:logs?|out(?:put)?|(?:std)?err(?:ors?)?)(?:\.txt)?$/;
/** An argument with which a viewer reads files rather than its input. */
const FILE = /^[\w./@~*][^\s|]*(?:\.[a-z]+|\/)$|^\.$|^-[a-z]*r[a-z]*$/i;
/** A longer line is a script or a here-document. */
const LONGEST_LINE = 4000;

/** A cheap test, so that most lines need no parsing. */
const MAY_VIEW = new RegExp(`\\b(?:${FILE_VIEWERS.replaceAll(" ", "|")}|git|gh|man|khala|help|explain)\\b|[;\\n]`, "i");

export function sourcesOf(line: string, cwd: string): Sources {
  if (!MAY_VIEW.test(line)) return { viewers: 0, programs: 1 };
  const commands = commandsIn(line.slice(0, LONGEST_LINE), cwd);
  const roles = commands.map(roleOf);
  const count = (role: Role): number => roles.filter((each) => each === role).length;
  const programs = count("program") + count("either");
  // With no input to filter, as in `rg EADDRINUSE`, a filter reads files itself.
  const hasInput = programs > 0 || commands.some(({ program }) => program === "echo" || program === "printf");
  return { viewers: count("viewer") + count("either") + (hasInput ? 0 : count("filter")), programs };
}

type Role = "viewer" | "filter" | "quiet" | "program" | "either";

function roleOf({ program, args, overwrites }: ShellCommand): Role {
  if (TEXT_VIEWER.test([program, ...args.slice(0, 8)].join(" "))) return "viewer";
  if (QUIET.split(" ").includes(program)) return "quiet";
  if (!FILE_VIEWERS.split(" ").includes(program.toLowerCase())) return "program";
  if (overwrites.some((path) => !path.startsWith("/dev/")) || (program === "sed" && args.includes("-i")))
    return "quiet";
  if (args.some((arg) => LOG.test(arg))) return "program";
  // A text file may be notes or saved output.
  if (args.some((arg) => arg.endsWith(".txt"))) return "either";
  return args.some((arg) => FILE.test(arg)) ? "viewer" : "filter";
}
