import { writeFileSync } from "node:fs";
import { hasCode } from "../errors.ts";
import { namesIn } from "./files.ts";

// Numbered files, of which the highest says who holds something. Creating the next one succeeds for exactly one of any
// number of racers, so nobody has to delete a dead holder's file in order to take its place.

export function numbersIn(folder: string, prefix = ""): number[] {
  const names = namesIn(folder).filter((name) => name.startsWith(prefix));
  return names.map((name) => Number(name.slice(prefix.length))).filter(Number.isInteger);
}

/** False if another process created the file first. */
export function createFirst(file: string, content: string): boolean {
  try {
    writeFileSync(file, content, { flag: "wx" });
    return true;
  } catch (error) {
    if (hasCode(error, "EEXIST")) return false;
    throw error;
  }
}
