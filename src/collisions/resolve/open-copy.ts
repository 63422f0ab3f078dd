import { join } from "node:path";
import { hash } from "../../format/hash.ts";
import { readJson, statOf } from "../../store/files.ts";
import { COPY_FOLDER } from "../../store/paths.ts";
import type { Place } from "../../store/place.ts";
import type { Labels } from "./markers.ts";
import { type Resolution, resolutionsFolder } from "./store.ts";

/** Who has a checkout's copy open, and with what. Hooks read this, so it is small. */
export interface OpenCopy extends Pick<Resolution, "by" | "contributors" | "covers" | "replaces"> {
  readonly format: 1;
  /** The tree that was written to the folder. */
  readonly tree: string;
  readonly labels: Labels;
}

export function copyStateFolder(place: Place, checkoutId: string): string {
  return join(resolutionsFolder(place), `copy-${hash(checkoutId)}`);
}

export function copyFolder(checkout: string): string {
  return join(checkout, COPY_FOLDER, "merged");
}

/** Undefined if the checkout has no copy, or its folder was deleted. */
export function openCopyIn(place: Place, checkoutId: string, checkout: string): OpenCopy | undefined {
  const open = readJson<OpenCopy>(join(copyStateFolder(place, checkoutId), "open.json"));
  return open && statOf(copyFolder(checkout))?.isDirectory() ? open : undefined;
}
