import type { ToolUse } from "../../hub/events.ts";
import { commandRun } from "../command-run.ts";
import { patchPaths } from "../patch-paths.ts";
import { record, text, texts } from "../payload.ts";
import { filesRead } from "../shell-reads.ts";
import { EDIT_TOOLS, SHELL_TOOLS } from "./names.ts";

/** The last line of a command's report. One that is still running has none. */
const EXIT = /exit code (-?\d+)>\s*$/;

const isView = (tool: string, args: unknown): boolean =>
  tool === "view" || (tool === "str_replace_editor" && record(args).command === "view");

export function editedPaths(tool: string, args: unknown): string[] {
  // A patch comes as bare text, or as `input` from a model that can only call functions.
  if (tool === "apply_patch") return patchPaths(text(args) || text(record(args).input));
  return EDIT_TOOLS.includes(tool) && !isView(tool, args) ? texts(record(args).path) : [];
}

export function toolUse(tool: string, args: unknown, report: string, cwd: string): ToolUse {
  if (!SHELL_TOOLS.includes(tool)) {
    return { read: isView(tool, args) ? texts(record(args).path) : [], edited: editedPaths(tool, args), commands: [] };
  }
  const line = text(record(args).command);
  const code = EXIT.exec(report.slice(-200))?.[1];
  const commands = code ? [commandRun(line, code !== "0", report.slice(0, report.lastIndexOf("<")))] : [];
  return { read: filesRead(line, cwd), edited: [], commands };
}
