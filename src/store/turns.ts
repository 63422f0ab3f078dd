import { writeFileSync } from "node:fs";
import { hasCode } from "../errors.ts";
import { namesIn } from "./files.ts";

// Numbered files, of which the highest says who holds something. Creating the next one succeeds for exactly one of any
// number of racers, so there is no lock that a killed process could leave behind.

export function turnsIn(folder: string, prefix = ""): number[] {
  const names = namesIn(folder).filter((name) => name.startsWith(prefix));
  return names.map((name) => Number(name.slice(prefix.length))).filter(Number.isInteger);
}

/** False if another has taken this turn. */
export function takeTurn(file: string, holder: string): boolean {
  try {
    writeFileSync(file, holder, { flag: "wx" });
    return true;
  } catch (error) {
    if (hasCode(error, "EEXIST")) return false;
    throw error;
  }
}
