import { resolve } from "node:path";
import { commandsIn, operandsOf } from "../shell/commands.ts";
import { kindAt } from "../shell/words.ts";

const READERS = ["cat", "sed", "head", "tail", "nl", "bat", "awk", "grep", "rg", "type", "get-content"];
/** A cheap test, so that most lines need no parsing. */
const MAY_READ = new RegExp(`\\b(?:${READERS.join("|")})\\s`, "i");
/** A longer line is a script or a here-document, and the files that it shows come first. */
const LONGEST_LINE = 4000;
const LONGEST_PATH = 4096;
const MOST_LOOKUPS = 50;

/** The files that a shell line shows. Only the disk can tell a reader's file from its pattern or script. */
export function filesRead(line: string, cwd: string): string[] {
  const start = line.slice(0, LONGEST_LINE);
  if (cwd.length > LONGEST_PATH || !MAY_READ.test(start)) return [];
  const candidates = commandsIn(start, cwd)
    .filter(({ program }) => READERS.includes(program.toLowerCase()))
    .flatMap(({ args, cwd: folder }) => operandsOf(args).map((path) => resolve(folder, path)));
  return [...new Set(candidates)].slice(0, MOST_LOOKUPS).filter((path) => kindAt(path) === "file");
}
