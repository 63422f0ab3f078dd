import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { KhalaError, messageOf } from "../errors.ts";
import { makeFolder, readStrictly, writeText } from "./disk.ts";
import type { Layout } from "./machine.ts";
import type { Edit } from "./setup.ts";

/** What earlier installs did, so that it can be undone exactly. It holds none of the user's own settings. */
export interface Receipt {
  readonly hosts: Record<string, readonly Edit[]>;
  /** The files, links and folders that did not exist before. */
  readonly made: Set<string>;
  /** By file, the JSON objects and arrays that did not exist before. */
  readonly parents: Record<string, readonly (readonly string[])[]>;
}

const receiptFile = ({ data }: Layout): string => join(data, "installed.json");

export function readReceipt(machine: Layout): Receipt {
  const file = receiptFile(machine);
  try {
    const { hosts = {}, made = [], parents = {} } = existsSync(file) ? JSON.parse(readStrictly(file) ?? "") : {};
    return { hosts, made: new Set(made), parents };
  } catch (error) {
    const message = `Cannot read ${file}: ${messageOf(error)}. Delete it, then run \`khala install\`.`;
    throw new KhalaError("install-failed", message, { cause: error });
  }
}

export function writeReceipt(machine: Layout, receipt: Receipt): void {
  makeFolder(machine.data, receipt.made);
  const text = `${JSON.stringify({ ...receipt, made: [...receipt.made] }, null, 2)}\n`;
  if (text !== readStrictly(receiptFile(machine))) writeText(receiptFile(machine), text, receipt.made);
}

export function removeReceipt(machine: Layout): void {
  rmSync(receiptFile(machine), { force: true });
}
