import { isUtf8 } from "node:buffer";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { gitIn } from "./run.ts";
import { mergeFiles } from "./three-way.ts";

// These write only to a temporary folder, so they also work where a sandbox keeps the repository read-only.

/** Its content is latin1, one character for each byte. */
export interface FileState {
  readonly content: string;
  readonly kind: "file" | "executable" | "link";
}

/** Undefined stands for no file. */
export interface FileChange {
  readonly path: string;
  readonly before: FileState | undefined;
  readonly after: FileState | undefined;
}

const BYTES = { encoding: "latin1" } as const;
const WHOLE_INDEX = ["core.sparseCheckout=false", "index.sparse=false"].flatMap((setting) => ["-c", setting]);

async function inTemporaryFolder<T>(use: (folder: string) => Promise<T>): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), "khala-patch-"));
  try {
    return await use(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Merges the changes from `base` to each side, with markers where they meet. */
export function mergeText(base: string, now: string, lost: string): Promise<{ text: string; hasConflict: boolean }> {
  return inTemporaryFolder(async (folder) => {
    for (const [name, content] of Object.entries({ base, now, lost }))
      writeFileSync(join(folder, name), content, BYTES);
    const hasConflict = await mergeFiles(gitIn(folder), ["now", "base", "lost"]);
    return { text: readFileSync(join(folder, "now"), "latin1"), hasConflict };
  });
}

/** A patch that `git apply` takes, made with the filters and line ends that the repository has at `commit`. */
export function patchOf(commonDir: string, commit: string | null, changes: readonly FileChange[]): Promise<string> {
  return inTemporaryFolder(async (folder) => {
    mkdirSync(join(folder, "objects"));
    const env = {
      GIT_DIR: commonDir,
      GIT_INDEX_FILE: join(folder, "index"),
      GIT_OBJECT_DIRECTORY: join(folder, "objects"),
      GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(join(commonDir, "objects")),
    };
    const trees: string[] = [];
    for (const side of ["before", "after"] as const) {
      const top = join(folder, side);
      writeSide(top, changes, side);
      const git = gitIn(top, { ...env, GIT_WORK_TREE: top });
      await git([...WHOLE_INDEX, "read-tree", commit ?? "--empty"]);
      const input = changes.map(({ path }) => `${path}\0`).join("");
      const update = ["update-index", "--add", "--remove", "--replace", "-z", "--stdin"];
      await git([...WHOLE_INDEX, ...update], { input });
      trees.push((await git(["write-tree", "--missing-ok"])).trim());
    }
    const diff = async (...settings: string[]): Promise<Buffer> => {
      const args = [...settings, "diff-tree", "-r", "-p", "--binary", "--full-index", "--no-renames", ...trees];
      return Buffer.from(await gitIn(folder, env)(args, BYTES), "latin1");
    };
    const patch = await diff();
    if (isUtf8(patch)) return patch.toString();
    // Text in another encoding comes through a string, and through JSON, only as a binary patch.
    writeFileSync(join(folder, "attributes"), "* -diff\n");
    return (await diff("-c", `core.attributesFile=${join(folder, "attributes")}`)).toString();
  });
}

function writeSide(top: string, changes: readonly FileChange[], side: "before" | "after"): void {
  mkdirSync(top);
  const files = changes.flatMap(({ path, [side]: state }) => (state ? { file: join(top, path), ...state } : []));
  // All folders first, so that no file is written through a link.
  for (const { file } of files) mkdirSync(dirname(file), { recursive: true });
  for (const { file, content, kind } of files) {
    if (kind === "link") symlinkSync(Buffer.from(content, "latin1"), file);
    else writeFileSync(file, content, { ...BYTES, mode: kind === "executable" ? 0o700 : 0o600 });
  }
}
