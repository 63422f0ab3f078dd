import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";

/** The size of all files under a folder. */
export const bytesIn = (folder) =>
  (existsSync(folder) ? readdirSync(folder, { recursive: true }) : [])
    .map((name) => statSync(join(folder, name)))
    .reduce((sum, stat) => sum + (stat.isFile() ? stat.size : 0), 0);
