import { readFileSync, readlinkSync } from "node:fs";
import { hasCode } from "../../errors.ts";
import { statOf } from "../../store/files.ts";

/** A file's bytes or a link's target, as latin1. Undefined if there is neither. */
export function contentAt(path: string): string | undefined {
  const stats = statOf(path);
  try {
    if (stats?.isSymbolicLink()) return readlinkSync(path, "latin1");
    return stats?.isFile() ? readFileSync(path, "latin1") : undefined;
  } catch (error) {
    // Another process has removed it this very moment.
    if (hasCode(error, "ENOENT")) return undefined;
    throw error;
  }
}
