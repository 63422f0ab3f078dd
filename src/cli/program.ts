import { Command, type CommandUnknownOpts } from "@commander-js/extra-typings";
import { messageOf } from "../errors.ts";
import { harmless } from "../format/harmless.ts";
import { redact } from "../format/secrets.ts";
import { VERSION } from "../version.ts";
import { warn } from "./output.ts";

interface Group {
  readonly heading: string;
  readonly names: string;
  readonly load: () => Promise<readonly CommandUnknownOpts[]>;
}

/** Only the group of the command that was typed is loaded. */
const GROUPS: readonly Group[] = [
  {
    heading: "Set up:",
    names: "install uninstall doctor",
    load: async () => (await import("./commands/install.ts")).installCommands,
  },
  {
    heading: "See and steer:",
    names: "status",
    load: async () => (await import("./commands/status.ts")).statusCommands,
  },
  {
    heading: "See and steer:",
    names: "digest",
    load: async () => (await import("./commands/digest.ts")).digestCommands,
  },
  { heading: "See and steer:", names: "watch", load: async () => (await import("./commands/watch.ts")).watchCommands },
  { heading: "See and steer:", names: "ui", load: async () => (await import("./commands/ui.ts")).uiCommands },
  {
    heading: "Take part:",
    names: "join news brief leave auto",
    load: async () => (await import("./commands/session.ts")).sessionCommands,
  },
  {
    heading: "Write:",
    names: "log share retract",
    load: async () => (await import("./commands/write.ts")).writeCommands,
  },
  {
    heading: "Read:",
    names: "insights search stream",
    load: async () => (await import("./commands/read.ts")).readCommands,
  },
  {
    heading: "Avoid collisions:",
    names: "overlaps claim",
    load: async () => (await import("./commands/collisions.ts")).collisionCommands,
  },
  {
    heading: "Avoid collisions:",
    names: "recover",
    load: async () => (await import("./commands/recover.ts")).recoverCommands,
  },
  {
    heading: "Resolve conflicts:",
    names: "changes resolve merge",
    load: async () => (await import("./commands/resolving.ts")).resolvingCommands,
  },
  {
    heading: "Look after the store:",
    names: "review promote",
    load: async () => (await import("./commands/review.ts")).reviewCommands,
  },
  {
    heading: "Look after the store:",
    names: "restore purge",
    load: async () => (await import("./commands/upkeep.ts")).upkeepCommands,
  },
  {
    heading: "Look after the store:",
    names: "sync",
    load: async () => (await import("./commands/sync.ts")).syncCommands,
  },
  {
    heading: "For hosts:",
    names: "mcp hook",
    load: async () => (await import("./commands/hosting.ts")).hostingCommands,
  },
];

const EXAMPLES = `
Examples:
  khala install       set up your agents, then type /khala NAME in each session
  khala               who is doing what in this project
  khala share "Staging is down" "Use the local database until noon."
  khala search "refresh token"`;

export async function runProgram(): Promise<void> {
  try {
    const args = withCommandFirst(process.argv.slice(2));
    const typed = GROUPS.filter(({ names }) => names.split(" ").includes(args[0] ?? ""));
    const program = new Command("khala")
      .description("One mind for the coding-agent sessions of a project.")
      .version(VERSION)
      .enablePositionalOptions()
      .configureOutput({ outputError: (text, write) => write(harmless(redact(text).text)) })
      .showHelpAfterError('Run "khala --help" for the commands.')
      .addHelpText("after", EXAMPLES);
    for (const { heading, load } of typed.length > 0 || args[0] === "--version" ? typed : GROUPS) {
      for (const command of await load())
        program.addCommand(command.configureOutput(program.configureOutput()).helpGroup(heading));
    }
    await program.helpCommand(false).parseAsync(args, { from: "user" });
  } catch (error) {
    warn(redact(messageOf(error)).text);
    process.exitCode = 1;
  }
}

/** A bare `khala` is `khala status`, `khala help X` is `khala X --help`, and `--json` may come first. */
function withCommandFirst([first = "status", ...rest]: string[]): string[] {
  if (first === "help") return [...rest, "--help"];
  return first === "--json" ? [...withCommandFirst(rest), first] : [first, ...rest];
}
