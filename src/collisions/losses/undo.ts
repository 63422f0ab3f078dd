import { join } from "node:path";
import { type FileChange, type FileState, mergeText } from "../../git/file-patch.ts";
import { statOf } from "../../store/files.ts";
import { contentAt } from "./content.ts";
import { kindOf } from "./keep.ts";
import type { KeptFile, KeptLoss, KeptWork } from "./store.ts";
import { isSame, survivalOf } from "./survival.ts";

export interface LostFile {
  readonly file: KeptFile;
  readonly kept: KeptLoss;
  readonly store: KeptWork;
}

export interface Undone extends FileChange {
  readonly hasConflict?: boolean;
}

/** The change that puts a lost file's work back, and keeps what has been done to the file since. */
export async function undo(
  { file, store, kept }: LostFile,
  base: string | undefined,
  checkout: string | undefined,
): Promise<Undone> {
  const { path, kind } = file;
  const stateOf = (content: string | undefined, as: KeptFile["kind"]): FileState | undefined =>
    content === undefined ? undefined : { content, kind: as === "deleted" ? "file" : as };
  const work = store.contentOf(file);
  const now = checkout ? contentAt(join(checkout, path)) : base;
  const before = stateOf(now, checkout ? kindOf(statOf(join(checkout, path))) : kind);
  const survival = survivalOf(base, work, now);
  if (isSame(now, work) || (work === undefined && survival !== "none")) return { path, before, after: before };
  const isText = kind !== "link" && ![base, work, now].some((content) => content?.includes("\0"));
  // What a sibling wrote over it is work too, however little of the old file is left.
  const isSiblings = kept.by !== null && kept.command === null;
  if (work === undefined || now === undefined || !isText || isReplaceable(base, work, now, isSiblings)) {
    return { path, before, after: stateOf(work, kind) };
  }
  // Git stores with line feeds what a checkout may have with CRLF.
  const from = work.includes("\r\n") ? (base ?? "").replace(/\r?\n/g, "\r\n") : (base ?? "");
  const { text, hasConflict } = await mergeText(from, now, work);
  return { path, before, after: hasConflict && survival === "whole" ? before : stateOf(text, kind), hasConflict };
}

/** Whether `now` holds nothing worth merging: it is an earlier state of the work, or something else altogether. */
function isReplaceable(base: string | undefined, work: string, now: string, isSiblings: boolean): boolean {
  const linesOf = (text = ""): string[] => text.split(/\r?\n/).filter(Boolean);
  const [known, lines] = [new Set([...linesOf(base), ...linesOf(work)]), new Set(linesOf(now))];
  const common = [...lines].filter((line) => known.has(line));
  if (common.length === 0) return !isSiblings;
  const inWork = new Set(linesOf(work));
  const keepsBase = linesOf(base).every((line) => lines.has(line) || !inWork.has(line));
  return common.length === lines.size && keepsBase;
}
