import { lstatSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { KhalaError } from "../../errors.ts";
import { hash } from "../../format/hash.ts";
import { checkoutId } from "../../git/checkout-id.ts";
import { DetachedTree } from "../../git/detached.ts";
import type { Change } from "../../git/diffs.ts";
import { Scratch } from "../../git/scratch.ts";
import { isKhalaFile } from "../../git/status.ts";
import { readJson, replaceFile, statOf } from "../../store/files.ts";
import { COPY_FOLDER } from "../../store/paths.ts";
import type { Place } from "../../store/place.ts";
import type { FileState } from "./file-state.ts";
import type { Labels } from "./markers.ts";
import { createResolutionsFolder, type Resolution, resolutionsFolder } from "./store.ts";
import type { Trace } from "./traces.ts";

/** Who has a checkout's copy open, and with what. Hooks read this, so it is small. */
export interface OpenCopy extends Pick<Resolution, "by" | "contributors" | "covers" | "replaces"> {
  readonly format: 1;
  /** The `author` of the session that asked for it. */
  readonly author: string | undefined;
  /** The hash function of the object ids, and the tree that was written to the folder. */
  readonly objectFormat: string;
  readonly tree: string;
  readonly labels: Labels;
}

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
    this.folder = join(this.outer, "merged");
    this.state = stateFolder(place, checkoutId(place));
  }

  /** Undefined if there is none, or its folder was deleted. */
  read(): OpenCopy | undefined {
    return openCopyIn(this.#place, { id: checkoutId(this.#place), checkout: this.#place.checkout });
  }

  content(): CopyContent {
    return readJson<CopyContent>(join(this.state, "content.json")) as CopyContent;
  }

  scratch({ objectFormat }: OpenCopy): Scratch {
    return new Scratch(this.state, this.#place.git?.common ?? "", objectFormat);
  }

  async edits(open: OpenCopy): Promise<Change[]> {
    const changes = await this.#tree(this.scratch(open)).changesSince(open.tree);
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
  }

  async write(scratch: Scratch, open: OpenCopy, content: CopyContent): Promise<void> {
    mkdirSync(this.outer, { mode: 0o700 });
    writeFileSync(join(this.outer, ".gitignore"), "*\n");
    await this.#tree(scratch).write(open.tree);
    replaceFile(join(this.state, "content.json"), JSON.stringify(content), 0o600);
    replaceFile(join(this.state, "open.json"), JSON.stringify(open), 0o600);
  }

  async remove(): Promise<void> {
    rmSync(join(this.state, "open.json"), { force: true });
    const options = { recursive: true, force: true, maxRetries: 3 };
    // The ignore file goes last, so that git never sees what is left.
    if (lstatSync(this.outer, { throwIfNoEntry: false })?.isDirectory()) await rm(this.folder, options);
    for (const folder of [this.outer, this.state]) await rm(folder, options);
  }

  #tree(scratch: Scratch): DetachedTree {
    return new DetachedTree(scratch, this.folder, this.#place.git?.folder ?? "");
  }
}

function stateFolder(place: Place, id: string): string {
  return join(resolutionsFolder(place), `copy-${hash(id)}`);
}

/** The copy that is open in any checkout of the project. */
export function openCopyIn(place: Place, side: { id: string; checkout?: string | undefined }): OpenCopy | undefined {
  const open = readJson<OpenCopy>(join(stateFolder(place, side.id), "open.json"));
  return open && statOf(join(side.checkout ?? "", COPY_FOLDER, "merged"))?.isDirectory() ? open : undefined;
}
