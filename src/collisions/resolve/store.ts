import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { KhalaError } from "../../errors.ts";
import { logError } from "../../store/error-log.ts";
import { namesIn, randomToken, readJson, replaceFile, statOf } from "../../store/files.ts";
import type { Place } from "../../store/place.ts";
import { DAY_MS } from "../../text/duration.ts";
import type { ResolvedFile } from "./carry-file.ts";
import type { Trace } from "./traces.ts";

// A resolution is the users' work, so it holds its files' contents itself and needs nothing of git's to last. It is two
// files: `ID.json` says what it is about, and `ID.files.json`, which is written first, holds the rest.

const FORMAT = 1;
const KEPT_MS = 30 * DAY_MS;
/** A merge is sometimes taken back and made again. */
const KEPT_AFTER_LANDING_MS = DAY_MS;

/** One checkout or branch whose work went into a merge. */
export interface Contributor {
  readonly name: string;
  /** Its id as a side of a comparison. */
  readonly id: string;
  /** Which of the merge's two sides it was part of. */
  readonly group: 0 | 1;
}

export interface Resolution {
  readonly id: string;
  readonly at: number;
  readonly by: string;
  /** All whose work was merged. */
  readonly contributors: readonly Contributor[];
  /** The files that had a conflict, as latin1, and the keys of those conflicts. */
  readonly conflicts: readonly string[];
  readonly keys: readonly string[];
  /** Files with a clash of names or numbers, which the resolver was shown and git does not see. */
  readonly covers: readonly string[];
  /** Earlier resolutions that were part of the copy, and so are part of this one. */
  readonly replaces: readonly string[];
  readonly landedAt?: number;
}

export interface ResolutionContent {
  readonly files: readonly ResolvedFile[];
  /** The work of each of the two sides. */
  readonly traces: readonly (readonly Trace[])[];
}

export function resolutionsFolder({ state }: Place): string {
  return join(state, "resolutions");
}

/** Only its owner can open it, since it holds uncommitted work. */
export function createResolutionsFolder(place: Place): string {
  const folder = resolutionsFolder(place);
  mkdirSync(place.state, { recursive: true });
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  // KHALA_DIR can put this folder inside a checkout.
  if (!statOf(join(folder, ".gitignore"))) replaceFile(join(folder, ".gitignore"), "*\n", 0o600);
  return folder;
}

/** Newest first. Those of a later Khala's format are left alone. */
export function listResolutions(place: Place): Resolution[] {
  return storedResolutions(place).filter((resolution) => !isExpired(resolution));
}

function storedResolutions(place: Place): Resolution[] {
  const folder = resolutionsFolder(place);
  return namesIn(folder)
    .filter((name) => /^\w+\.json$/.test(name))
    .flatMap((name) => readResolution(place, join(folder, name)) ?? [])
    .filter(({ format }) => format === FORMAT)
    .sort((a, b) => b.at - a.at);
}

/** Unlike other state it cannot be made again, so it must not drop out without a word. */
function readResolution(place: Place, file: string): (Resolution & { format: number }) | undefined {
  const resolution = readJson<Resolution & { format: number }>(file);
  if (!resolution && statOf(file)) logError(place, "read a recorded resolution", unreadable(file));
  return resolution;
}

function unreadable(file: string): string {
  return `${file} is damaged, or belongs to another user.`;
}

function isExpired({ at, landedAt = Infinity }: Resolution): boolean {
  return Date.now() > Math.min(at + KEPT_MS, landedAt + KEPT_AFTER_LANDING_MS);
}

export function readContent(place: Place, { id }: Resolution): ResolutionContent {
  const file = join(resolutionsFolder(place), `${id}.files.json`);
  const content = readJson<ResolutionContent>(file);
  if (content) return content;
  throw new KhalaError(
    "unavailable",
    `${unreadable(file)} If it is yours, delete it and ${id}.json beside it, and resolve again.`,
  );
}

export function saveResolution(place: Place, about: Omit<Resolution, "id" | "at">, content: ResolutionContent): void {
  const id = randomToken();
  replaceFile(join(createResolutionsFolder(place), `${id}.files.json`), JSON.stringify(content), 0o600);
  updateResolution(place, { ...about, id, at: Date.now() });
}

export function updateResolution(place: Place, resolution: Resolution): void {
  const text = JSON.stringify({ format: FORMAT, ...resolution });
  replaceFile(join(resolutionsFolder(place), `${resolution.id}.json`), text, 0o600);
}

/** Also removes what a killed process left half written, and the records of copies that are as old. */
export function removeExpiredResolutions(place: Place): void {
  const folder = resolutionsFolder(place);
  for (const { id } of storedResolutions(place).filter(isExpired)) {
    for (const name of [`${id}.json`, `${id}.files.json`]) rmSync(join(folder, name), { force: true });
  }
  const names = namesIn(folder);
  for (const name of names) {
    const isLeftOver = name.endsWith(".files.json")
      ? !names.includes(name.replace(".files", ""))
      : /\.tmp$|^work-/.test(name);
    // A copy's files stay in their checkout, if that is still there.
    const keptMs = isLeftOver ? DAY_MS / 24 : name.startsWith("copy-") ? KEPT_MS : Infinity;
    const age = Date.now() - (statOf(join(folder, name))?.mtimeMs ?? Infinity);
    if (age > keptMs) rmSync(join(folder, name), { recursive: true, force: true });
  }
}

/** The files of an open copy stay in their checkout, since they may hold edits. */
export function removeResolutions(place: Place): void {
  rmSync(resolutionsFolder(place), { recursive: true, force: true, maxRetries: 3 });
}
