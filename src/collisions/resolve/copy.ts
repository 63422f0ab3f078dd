import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { KhalaError } from "../../errors.ts";
import { checkoutId } from "../../git/checkout-id.ts";
import { DetachedTree } from "../../git/detached.ts";
import type { Change } from "../../git/diffs.ts";
import { openScratch, type Scratch } from "../../git/scratch.ts";
import { isKhalaFile } from "../../git/status.ts";
import { readJson, replaceFile, statOf } from "../../store/files.ts";
import { COPY_FOLDER } from "../../store/paths.ts";
import type { Place } from "../../store/place.ts";
import type { FileState } from "./file-state.ts";
import { copyFolder, copyStateFolder, type OpenCopy, openCopyIn } from "./open-copy.ts";
import { createResolutionsFolder } from "./store.ts";
import type { Trace } from "./traces.ts";

/**
 * Git ignores the whole folder. One client refuses to read ignored files, and drops the space at the start of a rule,
 * which git keeps: to that client alone, the later lines are exceptions.
 */
const IGNORE_RULES = "/*\n !/merged\n !/theirs\n !/earlier\n";

/** What went into the copy. */
export interface CopyContent {
  /** Git's own result wherever it had a conflict or an earlier resolution changed it. */
  readonly original: readonly (readonly [path: string, state: FileState])[];
  /** The conflicts that the resolver is asked to settle. */
  readonly open: readonly (readonly [path: string, state: FileState])[];
  readonly traces: readonly (readonly Trace[])[];
}

/**
 * A checkout's one copy of merged work. Its files are in the checkout, and what Khala knows of it is in the state
 * folder. `open.json` exists only while the files are complete, so a kill can never make half a folder look edited.
 */
export class Copy {
  /** Holds the merged files, and beside them what markers cannot show. */
  readonly outer: string;
  readonly folder: string;
  readonly state: string;
  readonly #place: Place;

  constructor(place: Place) {
    this.#place = place;
    this.outer = join(place.checkout, COPY_FOLDER);
    this.folder = copyFolder(place.checkout);
    this.state = copyStateFolder(place, checkoutId(place));
  }

  read(): OpenCopy | undefined {
    return openCopyIn(this.#place, checkoutId(this.#place), this.#place.checkout);
  }

  content(): CopyContent {
    return readJson<CopyContent>(join(this.state, "content.json")) as CopyContent;
  }

  /** A repository of the copy's own, which no check clears out. */
  scratch(): Promise<Scratch> {
    return openScratch(this.state, this.#place.checkout);
  }

  async edits(scratch: Scratch, { tree }: OpenCopy): Promise<Change[]> {
    const changes = await this.#tree(scratch).changesSince(tree);
    return changes.filter(({ path }) => !isKhalaFile(path));
  }

  /** Clears the way for a new copy. Throws if the folder is there and Khala has no record of what is in it. */
  async prepare(): Promise<void> {
    createResolutionsFolder(this.#place);
    if (statOf(this.outer) && !statOf(this.state)) {
      const remedy = "Move away what you need of it, and then remove it with resolve's abort.";
      throw new KhalaError("unavailable", `${this.outer} is there, but Khala has no record of it. ${remedy}`);
    }
    await this.remove();
    mkdirSync(this.state, { mode: 0o700 });
  }

  async write(scratch: Scratch, open: OpenCopy, content: CopyContent): Promise<void> {
    mkdirSync(this.outer, { mode: 0o700 });
    this.hideFromGit();
    await this.#tree(scratch).write(open.tree);
    replaceFile(join(this.state, "content.json"), JSON.stringify(content), 0o600);
    replaceFile(join(this.state, "open.json"), JSON.stringify(open), 0o600);
  }

  /** `git clean -x` spares the copy, which is a repository, but removes the file that hides it. */
  hideFromGit(): void {
    writeFileSync(join(this.outer, ".gitignore"), IGNORE_RULES);
  }

  async remove(): Promise<void> {
    rmSync(join(this.state, "open.json"), { force: true });
    const options = { recursive: true, force: true, maxRetries: 3 };
    // The ignore file goes last, so that git never sees what is left.
    if (statOf(this.outer)?.isDirectory()) await rm(this.folder, options);
    for (const folder of [this.outer, this.state]) await rm(folder, options);
  }

  #tree(scratch: Scratch): DetachedTree {
    return new DetachedTree(scratch, this.folder, this.#place.git?.folder ?? "");
  }
}
