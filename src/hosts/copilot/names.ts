import { join, resolve } from "node:path";
import type { Machine } from "../../install/setup.ts";

export const HOST = "copilot";
export const SERVER = "khala";
/** A tool is `SERVER-TOOL`. These are approved without asking, so a server called `khala-notes` must not match. */
export const OWN_TOOLS = `${SERVER}-\\w+`;
export const EDIT_TOOLS = ["create", "edit", "str_replace_editor", "apply_patch"];
export const SHELL_TOOLS = ["bash", "powershell"];

export function folder({ env, home }: Pick<Machine, "env" | "home">): string {
  return resolve(env.COPILOT_HOME || join(home, ".copilot"));
}
