import { command } from "../command.ts";

export const upkeepCommands = [
  command("restore", "bring back entries that vanished from .khala/, as after git clean", ["restore"]).action(
    async (options) => (await import("../upkeep-actions.ts")).runRestore(options),
  ),

  command("purge", "remove entries for good, from every copy that Khala holds", [
    "purge k3f9x2ab",
    "purge --matching hunter2",
    "purge --all --yes",
    "purge",
  ])
    .argument("[id...]", "insights or stream lines; with no id or option, forget vanished ones in this clone")
    .option("--matching <text>", "every entry or unreadable line whose text holds this")
    .option("--all", "every entry")
    .option("-y, --yes", "do not ask for confirmation")
    .action(async (ids, options) => (await import("../upkeep-actions.ts")).runPurge(ids, options)),
];
