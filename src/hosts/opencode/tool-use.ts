import { resolve } from "node:path";
import type { ToolUse } from "../../hub/events.ts";
import { patchPaths } from "../patch-paths.ts";
import { record, text, texts } from "../payload.ts";
import { filesRead } from "../shell-reads.ts";

export function editedPaths(tool: string, args: unknown): string[] {
  if (tool === "apply_patch") return patchPaths(text(record(args).patchText));
  return tool === "edit" || tool === "write" ? texts(record(args).filePath) : [];
}

export function toolUse(tool: string, args: unknown, metadata: unknown, cwd: string): ToolUse {
  const { command, filePath, workdir } = record(args);
  if (tool !== "bash") {
    return { read: tool === "read" ? texts(filePath) : [], edited: editedPaths(tool, args), commands: [] };
  }
  const line = text(command);
  const commands = [{ line, failed: record(metadata).exit !== 0 }];
  return { read: filesRead(line, resolve(cwd, text(workdir))), edited: [], commands };
}
