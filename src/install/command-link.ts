import { lstatSync, readlinkSync, symlinkSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { isLink, makeFolder } from "./disk.ts";
import { findProgram, type Layout, pathFolders, shellQuote, WINDOWS } from "./machine.ts";

const candidates = ({ home }: Layout): string[] =>
  WINDOWS ? [] : [join(home, ".local", "bin", "khala"), join(home, "bin", "khala")];

/** Where a link would give the user a `khala` command, if they have none. Their shell's files are never edited. */
export function freeLink(machine: Layout): string | undefined {
  if (findProgram(machine, "khala")) return undefined;
  const folders = pathFolders(machine).map((folder) => resolve(folder));
  return candidates(machine).find(
    (link) => folders.includes(dirname(link)) && !lstatSync(link, { throwIfNoEntry: false }),
  );
}

export function makeLink(machine: Layout, link: string, made: Set<string>): void {
  makeFolder(dirname(link), made);
  symlinkSync(machine.launcher, link);
}

export function ownLinks(machine: Layout): string[] {
  return candidates(machine).filter((link) => isLink(link) && readlinkSync(link) === machine.launcher);
}

export function pathAdvice({ launcher, env }: Layout): string {
  const folder = dirname(launcher);
  if (WINDOWS) return `To get the khala command, add ${folder} to Path under "Edit environment variables".`;
  if (env.SHELL?.endsWith("fish")) return `To get the khala command, run: fish_add_path ${shellQuote(folder)}`;
  return `To get the khala command, add this to your shell's profile: export PATH=${shellQuote(folder)}:"$PATH"`;
}
