import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** Each path under a folder, with a file's bytes. If a running process removes one meanwhile, it starts again. */
export function contentsOf(folder: string, tries = 100): [path: string, bytes: Buffer][] {
  try {
    return readdirSync(folder, { recursive: true, withFileTypes: true }).map((entry) => {
      const path = join(entry.parentPath, entry.name);
      return [path, entry.isFile() ? readFileSync(path) : Buffer.alloc(0)];
    });
  } catch (error) {
    if (error.code !== "ENOENT" || tries === 0) throw error;
    return contentsOf(folder, tries - 1);
  }
}
