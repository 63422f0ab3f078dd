import { readFileSync } from "node:fs";
import { isSecretFile } from "../format/secret-files.ts";
import { DELETED, GITLINK, type NamedEntry } from "./edit-tree.ts";
import { maskedContent } from "./masked.ts";
import { linesOf } from "./run.ts";
import { digest, type Scratch } from "./scratch.ts";
import { type Dirty, pathOf, versionOf } from "./status.ts";

/** A file that differs from HEAD, as a snapshot's tree has it. */
export interface Uncommitted extends NamedEntry {
  /** Changes whenever the file does. */
  readonly version: string;
  readonly size: number;
  /** Its change and modification times in ms, or 0 if it was deleted. */
  readonly changedAt: number;
  readonly modifiedAt: number;
  /**
   * Set where the tree does not have the content. `masked`: see `maskedContent`. The others are placeholders:
   * `hashed` has the id of the content, and `unread` of its size.
   */
  readonly uncopied?: "masked" | "hashed" | "unread" | undefined;
}

const MAX_COPY_BYTES = { new: 8 << 20, tracked: 32 << 20 };
const FEW_FILES = 20;
const SMALL_BYTES = 1 << 20;
const MAX_HASHED_BYTES = 256 << 20;

/** Puts the files' contents into the scratch repository. Those that are `known` and have not changed are not read again. */
export async function copyFiles(
  scratch: Scratch,
  checkout: string,
  files: readonly Dirty[],
  known: readonly Uncommitted[],
): Promise<Uncommitted[]> {
  const before = new Map(known.map((file) => [file.name, file]));
  const done: Uncommitted[] = [];
  const [toCopy, toHash]: [Dirty[], Dirty[]] = [[], []];
  for (const file of files) {
    const { name, stats, indexed, isStaged } = file;
    const last = before.get(name);
    const size = Number(stats?.size);
    if (!stats) done.push(describe(file, DELETED, ""));
    // A folder here is a submodule, whose commit changes without its time doing so.
    else if (last?.version === versionOf(stats) && !stats.isDirectory()) done.push(last);
    else if (size > MAX_HASHED_BYTES && !isStaged)
      done.push({ ...describe(file, GITLINK, digest(`${size}`, scratch.format)), uncopied: "unread" });
    else if (stats.isFile() && isSecretFile(name)) toHash.push(file);
    else if (isStaged && indexed) done.push(describe(file, indexed.mode, indexed.id));
    else (size > MAX_COPY_BYTES[file.isNew ? "new" : "tracked"] ? toHash : toCopy).push(file);
  }
  const isEdit = toCopy.length <= FEW_FILES && toCopy.every((file) => needsNoIndex(checkout, file));
  const copied = await (isEdit
    ? copyDirectly(scratch, checkout, toCopy)
    : readIntoIndex(scratch, checkout, toCopy, []));
  const hashed = await readIntoIndex(scratch, checkout, toHash, ["--info-only"]);
  for (const [index, file] of hashed.entries())
    done.push(await standIn(scratch, checkout, file, toHash[index]?.committed));
  return [...done, ...copied];
}

/** What the tree gets for a file whose content is not to be copied. `committed` is the id that HEAD has for it. */
async function standIn(
  scratch: Scratch,
  checkout: string,
  file: Uncommitted,
  committed?: string,
): Promise<Uncommitted> {
  if (file.mode === DELETED || file.id === committed) return file;
  const canMask = committed && file.size <= MAX_COPY_BYTES.new && isSecretFile(file.name);
  const content = canMask ? await maskedContent(scratch, checkout, file.name) : undefined;
  if (content === undefined) return { ...file, mode: GITLINK, uncopied: "hashed" };
  const id = await scratch.git(["hash-object", "-w", "--stdin"], { input: content, encoding: "latin1" });
  return { ...file, id: id.trim(), uncopied: "masked" };
}

function describe({ name, stats }: Dirty, mode: string, id: string): Uncommitted {
  const times = { changedAt: Number(stats?.ctimeMs ?? 0), modifiedAt: Number(stats?.mtimeMs ?? 0) };
  return { name, mode, id, version: versionOf(stats ?? undefined), size: Number(stats?.size ?? 0), ...times };
}

/** Git consults the index for the mode of an executable, and for whether to convert line ends. */
function needsNoIndex(checkout: string, { name, mode, stats }: Dirty): boolean {
  if (!stats?.isFile() || stats.size > SMALL_BYTES || !/^[ -~]+$/.test(name)) return false;
  const isModeKnown = mode ? mode.startsWith("100") : (Number(stats.mode) & 0o111) === 0;
  return isModeKnown && !readFileSync(pathOf(checkout, name)).includes("\r");
}

/** One start of git in place of three, which is felt after every edit. */
async function copyDirectly(scratch: Scratch, checkout: string, files: readonly Dirty[]): Promise<Uncommitted[]> {
  if (files.length === 0) return [];
  const args = ["-c", "core.fsync=none", "hash-object", "-w", "--", ...files.map(({ name }) => name)];
  const ids = linesOf(await scratch.inCheckout(checkout)(args));
  return files.map((file, index) => describe(file, file.mode ?? "100644", ids[index] ?? ""));
}

/** Reads the files as `git add` would, into an index that holds only them. */
async function readIntoIndex(
  scratch: Scratch,
  checkout: string,
  files: readonly Dirty[],
  options: readonly string[],
): Promise<Uncommitted[]> {
  if (files.length === 0) return [];
  return scratch.withIndex(async (index) => {
    const git = scratch.inCheckout(checkout, { GIT_INDEX_FILE: index });
    const settings = ["-c", "core.sparseCheckout=false", "-c", "index.sparse=false", "-c", "core.fsync=none"];
    const update = (args: readonly string[], records: readonly string[]): Promise<string> =>
      git([...settings, "update-index", "--add", "--replace", "-z", ...args], {
        input: records.map((record) => `${record}\0`).join(""),
        encoding: "latin1",
      });
    // How git treats a file's line ends and mode depends on what the index had for it.
    const indexed = files.flatMap(({ name, indexed }) => (indexed ? `${indexed.mode} ${indexed.id}\t${name}` : []));
    if (indexed.length > 0) await update(["--index-info"], indexed);
    await update(
      [...options, "--remove", "--stdin"],
      files.map(({ name }) => name),
    );
    const listing = await git([...settings, "ls-files", "-s", "-z"], { encoding: "latin1" });
    const entries = new Map([...listing.matchAll(/(\d+) (\w+) \d\t([^\0]*)/g)].map((match) => [match[3], match]));
    return files.map((file) => {
      const [, mode = DELETED, id = ""] = entries.get(file.name) ?? [];
      return describe(file, mode, id);
    });
  });
}
