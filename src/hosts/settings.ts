import { parse } from "jsonc-parser";
import { readStrictly } from "../install/disk.ts";
import type { Check } from "../store/check.ts";
import { type Fields, record } from "./payload.ts";

/** A failed check for each setting in a JSON or JSONC file that `blocks` finds to keep Khala out. */
export function blockingSettings(file: string, blocks: (settings: Fields) => Record<string, boolean>): Check[] {
  return Object.entries(blocks(record(parse(readStrictly(file) ?? ""))))
    .filter(([, blocked]) => blocked)
    .map(([key]) => ({ status: "fail", message: `The setting ${key} keeps Khala out`, fix: `Change it in ${file}.` }));
}
