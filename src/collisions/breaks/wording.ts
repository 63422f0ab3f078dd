import { inline } from "../../text/quote.ts";
import type { Deed } from "./break.ts";

export const MERGES_CLEANLY =
  "Git will not stop at a clash of names or numbers: it merges cleanly, and the result is broken.";

/** Follows "you" or a session's name. `where` is the side's file, with its lines. */
export function deedText({ does, to = "" }: Deed, where: string): string {
  return {
    removes: `removed it from ${where}`,
    renames: `renamed it to ${inline(to, 120)} in ${where}`,
    unexports: `stopped exporting it from ${where}`,
    deletes: "deleted it",
    moves: `moved it to ${inline(to, 120)}`,
    uses: `started to use it in ${where}`,
    defines: `defined it in ${where}`,
    takes: `took it for ${where}`,
  }[does];
}

/** For tables and lists, as "renames term_len to visible_width in compat.py". */
export function deedSummary(name: string, { does, to }: Deed, path = ""): string {
  const where = does === "moves" || does === "deletes" ? "" : ` in ${path}`;
  return `${does} ${name}${to ? ` to ${to}` : ""}${where}`;
}
