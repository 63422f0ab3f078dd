import { resolve } from "node:path";
import type { SessionEvent, ToolUse } from "../../hub/events.ts";
import { beforeCommand } from "../before-command.ts";
import { commandRun } from "../command-run.ts";
import { patchPaths } from "../patch-paths.ts";
import { record, text, texts } from "../payload.ts";
import { filesRead } from "../shell-reads.ts";

// Version 2 renamed `bash` to `shell`, `apply_patch` to `patch`, and `filePath` to `path`.

const pathOf = (args: unknown): string[] => texts(record(args).filePath ?? record(args).path);

const isShell = (tool: string): boolean => tool === "bash" || tool === "shell";

/** For a call that Khala may stop. */
export function eventBefore(tool: string, args: unknown): SessionEvent | undefined {
  if (isShell(tool)) return beforeCommand(text(record(args).command), text(record(args).workdir));
  const paths = editedPaths(tool, args);
  return paths.length > 0 ? { kind: "before-edit", paths } : undefined;
}

function editedPaths(tool: string, args: unknown): string[] {
  if (tool === "apply_patch" || tool === "patch") return patchPaths(text(record(args).patchText));
  return tool === "edit" || tool === "write" ? pathOf(args) : [];
}

/** `result` has a command's `exit`, `status` and `output`. */
export function toolUse(tool: string, args: unknown, result: unknown, cwd: string): ToolUse {
  if (!isShell(tool)) {
    return { read: tool === "read" ? pathOf(args) : [], edited: editedPaths(tool, args), commands: [] };
  }
  const { command, workdir } = record(args);
  const { exit, status, output } = record(result);
  const line = text(command);
  // One that went to the background has no outcome yet.
  const commands = status === "running" ? [] : [commandRun(line, exit !== 0, text(output))];
  return { read: filesRead(line, resolve(cwd, text(workdir))), edited: [], commands };
}
