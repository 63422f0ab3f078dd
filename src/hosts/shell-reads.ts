import { statSync } from "node:fs";
import { basename, resolve } from "node:path";

const READERS = new Set(["cat", "sed", "head", "tail", "nl", "bat", "awk", "grep", "rg", "type", "get-content"]);
/** A longer line is a script or a here-document, and the files that it shows come first. */
const LONGEST_LINE = 4000;
const LONGEST_PATH = 4096;
const MOST_LOOKUPS = 50;
const TOKEN = /[|&;\n()]|[<>]+|(?:'[^']*'|"[^"]*"|\\ |[^\s|&;()<>'"])+/g;

/** The words of each simple command, unquoted, without the files that it writes. */
function commands(line: string): string[][] {
  const all: string[][] = [[]];
  let previous = "";
  for (const [token] of line.matchAll(TOKEN)) {
    // The body of a here-document is data.
    if (token === "<<") break;
    if (/^[|&;\n()]$/.test(token)) all.push([]);
    else if (!/^[<>]/.test(token) && !previous.startsWith(">")) {
      all.at(-1)?.push(token.replace(/'([^']*)'|"([^"]*)"|\\( )/g, "$1$2$3"));
    }
    previous = token;
  }
  return all;
}

function isFile(path: string): boolean {
  try {
    return statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;
  } catch {
    // A pattern or a script can be too long for a path, or hold a character that none may.
    return false;
  }
}

/** The files that a shell line shows. Only the disk can tell a reader's file from its pattern or script. */
export function filesRead(line: string, cwd: string): string[] {
  if (cwd.length > LONGEST_PATH) return [];
  const candidates = new Set<string>();
  let folder = cwd;
  for (const [program = "", ...words] of commands(line.slice(0, LONGEST_LINE))) {
    if (program === "cd") folder = resolve(folder, words[0] ?? "");
    if (!READERS.has(basename(program).toLowerCase())) continue;
    for (const word of words) if (!word.startsWith("-")) candidates.add(resolve(folder, word));
  }
  return [...candidates].slice(0, MOST_LOOKUPS).filter(isFile);
}
