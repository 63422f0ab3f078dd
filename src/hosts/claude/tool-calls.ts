import type { ToolUse } from "../../hub/events.ts";
import type { CommandRun } from "../../sessions/feature.ts";
import { commandRun } from "../command-run.ts";
import { type Fields, record, text } from "../payload.ts";
import { filesRead } from "../shell-reads.ts";
import { EDIT_TOOLS, SHELL_TOOLS } from "./names.ts";

// A batch has no error flag, only the text that the model gets. A hook for each call would have one, at a price.
const EXIT_LINE = /^(Error: )?Exit code \d+\n?/;
const NO_OUTCOME = new RegExp(
  [
    "^(<tool_use_error>|\\[Request interrupted|The user doesn't want|Permission (to|for) |PreToolUse:|Cannot write)",
    "^Claude requested permissions|^File does not exist|^Command (running in|was .*|did not complete .*) background",
    "^[^\\n]*((requires?|needs) (\\w+ )?approval|was blocked|was not run|can't be checked before it runs)",
  ].join("|"),
);

/** What `ExitWorktree` amounts to, so that the work which a session discards with it is not taken for a loss. */
const REMOVED_WORKTREE: CommandRun = { line: 'git worktree remove --force "$WORKTREE"', failed: false };

/** A field that held an object. An `mcp_tool` hook gets it as JSON text. */
export function structured(value: unknown): unknown {
  if (typeof value !== "string") return value;
  try {
    return JSON.parse(value);
  } catch {
    return undefined;
  }
}

export function pathsOf(input: Fields): string[] {
  const path = text(input.file_path) || text(input.notebook_path);
  return path ? [path] : [];
}

/** What a batch of calls really did. One that was refused, or is still running, did nothing yet. */
export function toolUse(calls: unknown, cwd: string): ToolUse {
  const read: string[] = [];
  const edited: string[] = [];
  const commands: CommandRun[] = [];
  for (const call of Array.isArray(calls) ? calls.map(record) : []) {
    const name = text(call.tool_name);
    const input = record(call.tool_input);
    const response = text(call.tool_response).slice(0, 400);
    const line = text(input.command);
    // A file's lines come numbered, and may say anything.
    if (!/^\s*\d+\t/.test(response) && NO_OUTCOME.test(response)) continue;
    if (name === "Read") read.push(...pathsOf(input));
    else if (EDIT_TOOLS.includes(name)) edited.push(...pathsOf(input));
    else if (name === "ExitWorktree" && input.action === "remove") commands.push(REMOVED_WORKTREE);
    else if (SHELL_TOOLS.includes(name) && line) {
      commands.push(commandRun(line, EXIT_LINE.test(response), text(call.tool_response).replace(EXIT_LINE, "")));
      read.push(...filesRead(line, cwd));
    }
  }
  return { read, edited, commands };
}
