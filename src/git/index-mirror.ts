import { existsSync, renameSync, rmSync, statSync } from "node:fs";
import { copyFile, stat, utimes } from "node:fs/promises";
import { join } from "node:path";
import { hasCode } from "../errors.ts";
import { namesIn } from "../store/files.ts";
import { digest, type Scratch } from "./scratch.ts";
import { versionOf } from "./status.ts";

export function indexVersion(gitDir: string): string {
  return versionOf(statSync(join(gitDir, "index"), { bigint: true, throwIfNoEntry: false }));
}

/**
 * A copy of the user's index, kept until theirs changes. Git may write to it, and so need not read again the files
 * whose time changed but whose content did not.
 */
export async function mirrorIndex(scratch: Scratch, gitDir: string, version: string): Promise<string> {
  const prefix = `mirror-${digest(gitDir)}-`;
  const mirror = join(scratch.dir, prefix + version);
  if (existsSync(mirror)) return mirror;
  for (const name of namesIn(scratch.dir))
    if (name.startsWith(prefix)) rmSync(join(scratch.dir, name), { force: true });
  await scratch.withIndex(async (draft) => {
    if (await copyIndex(join(gitDir, "index"), draft)) renameSync(draft, mirror);
  });
  return mirror;
}

/** Git distrusts entries as young as the index file. A copy with a later time would hide their changes. */
async function copyIndex(from: string, to: string): Promise<boolean> {
  try {
    const { atime, mtimeMs } = await stat(from);
    await copyFile(from, to);
    await utimes(to, atime, Math.floor(mtimeMs / 1000));
    return true;
  } catch (error) {
    if (hasCode(error, "ENOENT")) return false;
    throw error;
  }
}
