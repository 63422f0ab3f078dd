import { KhalaError } from "../errors.ts";
import type { Scratch } from "./scratch.ts";

export const DELETED = "000000";
/** The mode of a submodule. Such an entry needs no object behind it, and merges as a whole. */
export const GITLINK = "160000";

export interface NamedEntry {
  /** The bytes of its path, as latin1. */
  readonly name: string;
  readonly mode: string;
  readonly id: string;
}

const SETTINGS = ["core.fsync=none", "core.ignoreCase=false", "fastimport.unpackLimit=1000000"];

/**
 * The tree of `base`, a tree or commit, with these entries put in or taken out. Unlike an index, this reads and writes
 * only the folders that change, whatever the size of the project.
 */
export async function editTree(scratch: Scratch, base: string | null, entries: readonly NamedEntry[]): Promise<string> {
  const root = base && (await treeOf(scratch, base));
  if (root && entries.length === 0) return root;
  const quoted = (name: string): string => `"${name.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"`;
  const commands = [
    ...["commit refs/edit", "mark :1", "committer khala <khala> 1 +0000", "data 0"],
    ...(root ? [`M 040000 ${root} ""`] : []),
    ...entries.filter(({ mode }) => mode === DELETED).map(({ name }) => `D ${quoted(name)}`),
    ...entries.filter(({ mode }) => mode !== DELETED).map(({ mode, id, name }) => `M ${mode} ${id} ${quoted(name)}`),
    // The ref is reset, and so never written.
    ...["", 'ls :1 ""', "reset refs/edit", ""],
  ];
  const args = [...SETTINGS.flatMap((setting) => ["-c", setting]), "fast-import", "--quiet"];
  const output = await scratch.git(args, { input: commands.join("\n"), encoding: "latin1" });
  const tree = /^040000 tree (\w+)/.exec(output)?.[1];
  if (!tree) throw new KhalaError("unavailable", "git fast-import wrote no tree");
  return tree;
}

export function treeOf(scratch: Scratch, commit: string): Promise<string> {
  const args = ["rev-parse", "--verify", `${commit}^{tree}`];
  return scratch.stored(args, async () => (await scratch.git(args)).trim());
}

export function nameOf(path: string): string {
  return Buffer.from(path).toString("latin1");
}

export function pathOfName(name: string): string {
  return Buffer.from(name, "latin1").toString();
}
