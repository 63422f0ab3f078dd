import { accessSync, constants, existsSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { KhalaError, messageOf } from "../errors.ts";
import { isExecutable, readStrictly, target, writeText } from "./disk.ts";
import { type JsonState, reviseJson } from "./json-entries.ts";
import type { Receipt } from "./receipt.ts";
import type { Edit, FileEdit, JsonEdit } from "./setup.ts";
import { reviseToml } from "./toml-block.ts";

export interface Change {
  readonly action: "create" | "update" | "remove";
  readonly file: string;
}

export interface InstallStep extends Change {
  readonly text: string;
  readonly executable: boolean;
  readonly parents: JsonState["parents"];
}

/** The writes that turn the edits `had` into `wanted`. Writes nothing, and throws if any one file must be refused. */
export function plan(had: readonly Edit[], wanted: readonly Edit[], receipt: Receipt): InstallStep[] {
  return [...new Set([...wanted, ...had].map((edit) => edit.file))].flatMap((file) => {
    const here = (edit: Edit): boolean => edit.file === file;
    try {
      return planFile(file, had.filter(here), wanted.filter(here), receipt) ?? [];
    } catch (error) {
      const message = `${file} was left untouched: ${messageOf(error)}. Mend or move it, then run this again.`;
      throw new KhalaError("install-failed", message, { cause: error });
    }
  });
}

function planFile(file: string, had: Edit[], wanted: Edit[], receipt: Receipt): InstallStep | undefined {
  const before = readStrictly(file);
  const { kind } = (wanted[0] ?? had[0]) as Edit;
  const [old = "", fresh = ""] = [had[0], wanted[0]].map((edit) => (edit && "text" in edit ? edit.text : ""));
  let state: JsonState = { text: before ?? "", parents: receipt.parents[file] ?? [] };
  if (kind === "file") {
    if (before !== undefined && before !== fresh && had.length === 0) throw new Error("Khala did not write it");
    state = { ...state, text: fresh };
  } else if (kind === "toml-block") state = { ...state, text: reviseToml(state.text, old, fresh) };
  else state = reviseJson(state, had as JsonEdit[], wanted as JsonEdit[]);

  const executable = (wanted[0] as FileEdit | undefined)?.executable ?? false;
  if (state.text === (before ?? "") && (!executable || isExecutable(file))) return undefined;
  refuseReadOnly(target(file));
  const goes = state.text === "" && (kind === "file" || receipt.made.has(file));
  return { action: before === undefined ? "create" : goes ? "remove" : "update", file, executable, ...state };
}

/** A rename would replace even a read-only file, which its owner does not want changed. */
function refuseReadOnly(path: string): void {
  if (existsSync(path)) accessSync(path, constants.W_OK);
  else refuseReadOnly(dirname(path));
}

export function carryOut(steps: readonly InstallStep[], receipt: Receipt): void {
  for (const { action, file, text, executable, parents } of steps) {
    if (action === "remove") rmSync(target(file));
    else writeText(file, text, receipt.made, executable);
    if (action === "create") receipt.made.add(file);
    if (action === "remove") receipt.made.delete(file);
    if (parents.length > 0) receipt.parents[file] = parents;
    else delete receipt.parents[file];
  }
}
