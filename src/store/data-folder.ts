import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";

/** Where `khala install` keeps Khala itself. */
export function dataFolder(): string {
  const given = process.platform === "win32" ? process.env.LOCALAPPDATA : process.env.XDG_DATA_HOME;
  return join(given && isAbsolute(given) ? given : join(homedir(), ".local", "share"), "khala");
}
