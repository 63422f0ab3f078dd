import { PATCH, type Patches, parsePatches } from "./diffs.ts";
import type { Scratch } from "./scratch.ts";

/** Larger files are generated or hold data. */
const MAX_TEXT_BYTES = 4 << 20;
const LARGE_IS_BINARY = { GIT_CONFIG_PARAMETERS: `'core.bigFileThreshold=${MAX_TEXT_BYTES}'` };
const WITH_GLOBS = { GIT_LITERAL_PATHSPECS: "0" };

/** `object` is a blob id or `tree:path`. Undefined where that is no file, or a very large one. */
export async function readBlob(scratch: Scratch, object: string): Promise<string | undefined> {
  const output = await scratch.git(["cat-file", "--batch", "-z"], { input: `${object}\0` });
  const [header, size] = /^\w+ blob (\d+)\n/.exec(output) ?? [];
  return header && Number(size) <= MAX_TEXT_BYTES ? output.slice(header.length, -1) : undefined;
}

/** The names of the files and folders directly in `folder`, which is "." for the root. */
export function namesInTree(scratch: Scratch, tree: string, folder: string): Promise<string[]> {
  const args = ["ls-tree", "-z", "--name-only", tree, "--", `${folder}/`];
  return scratch.memo(args, async () =>
    fieldsOf(await scratch.git(args)).map((path) => path.slice(path.lastIndexOf("/") + 1)),
  );
}

/** The files whose path contains `part`. */
export function pathsWith(scratch: Scratch, tree: string, part: string): Promise<string[]> {
  const args = ["ls-tree", "-r", "-z", "--name-only", tree];
  return scratch.memo([...args, part], async () =>
    fieldsOf(await scratch.git(args)).filter((path) => path.includes(part)),
  );
}

/** For each of `words`, the files that contain it as a whole word. Reads every file that matches `globs`. */
export function filesWithWords(
  scratch: Scratch,
  tree: string,
  words: readonly string[],
  globs: readonly string[],
): Promise<Map<string, Set<string>>> {
  const args = ["grep", "--threads=1", "-z", "-o", "-I", "-w", "-F", "-f", "-", tree, "--", ...globs];
  return scratch.memo([...args, ...words], async () => {
    const output = await scratch.git(args, { input: words.join("\n"), env: WITH_GLOBS, mayDiffer: true });
    const files = new Map(words.map((word) => [word, new Set<string>()]));
    for (const [, path = "", word = ""] of output.matchAll(/\w+:([^\0]*)\0(.*)\n/g)) files.get(word)?.add(path);
    return files;
  });
}

/** The patches of the files that match `globs`, without very large ones. */
export async function patchesMatching(
  scratch: Scratch,
  from: string,
  to: string,
  globs: readonly string[],
): Promise<Patches> {
  const args = ["diff-tree", "-M", ...PATCH, from, to, "--", ...globs];
  // Each session's process needs every side's patches.
  return parsePatches(
    await scratch.onDisk(args, () => scratch.git(args, { env: { ...WITH_GLOBS, ...LARGE_IS_BINARY } })),
  );
}

function fieldsOf(output: string): string[] {
  return output.split("\0").filter(Boolean);
}
