import type { Stages, Version } from "../../git/objects.ts";
import type { Scratch } from "../../git/scratch.ts";
import { mergeTexts } from "../../git/three-way.ts";
import { carryText, type Miss } from "./carry-text.ts";
import { asText, conflictState, type FileState, fromChunks, isSame, isText, keysOf } from "./file-state.ts";

/** What a resolver made of one file of a merge. */
export interface ResolvedFile {
  readonly path: string;
  readonly before: FileState;
  readonly after: Version | null;
  /** Set on a new file that the resolver moved here. */
  readonly movedFrom?: string | undefined;
}

export interface Carried {
  readonly state: FileState;
  readonly misses: readonly Miss[];
}

/** Applies one file's resolution to what the merge has there `now`. */
export async function carryFile(scratch: Scratch, { before, after }: ResolvedFile, now: FileState): Promise<Carried> {
  const resolved: Carried = { state: { kind: "merged", version: after }, misses: [] };
  if (now.kind === "merged" && isSame(now.version, after)) return resolved;
  if (now.kind === "merged" && before.kind === "merged" && isSame(now.version, before.version)) return resolved;

  const [old, current] = [asText(before), asText(now)];
  if (old && current && isText(after)) {
    const { chunks, misses } = await carryText(scratch, old.chunks, after.content, current.chunks);
    return { state: fromChunks(old.mode === current.mode ? after.mode : current.mode, chunks), misses };
  }
  if (now.kind === "merged") {
    if (before.kind !== "merged") return { state: now, misses: ["gone"] };
    return { state: await conflictState(scratch, [before.version, now.version, after]), misses: ["clash"] };
  }
  if (before.kind === now.kind && fingerprint(before) === fingerprint(now)) return resolved;
  const version =
    before.kind === "whole" && now.kind === "whole" && (await carryKept(scratch, before.stages, after, now.stages));
  return version ? { state: { kind: "merged", version }, misses: [] } : { state: now, misses: ["reopened"] };
}

function fingerprint(state: FileState): string {
  const merged = asText(state)?.chunks.filter((chunk) => typeof chunk === "string");
  return JSON.stringify([keysOf(state), merged]);
}

/** A text that only one side has at this path, and that the resolver kept, takes in that side's later edits. */
async function carryKept(
  scratch: Scratch,
  before: Stages<Version>,
  after: Version | null,
  now: Stages<Version>,
): Promise<Version | undefined> {
  const onlySide = ([, ours, theirs]: Stages<Version>): Version | null => (ours && theirs ? null : (ours ?? theirs));
  const [was, is] = [onlySide(before), onlySide(now)];
  if (!isText(was) || !isText(is) || !isText(after) || !isSame(before[0], now[0])) return undefined;
  // Unless the later file still has the earlier one's edits, it is other work that met the same deletion.
  const edits = { base: before[0]?.content ?? "", ours: is.content, theirs: was.content };
  if (before[0] && String(await mergeTexts(scratch, edits)) !== is.content) return undefined;
  const [content, ...more] = await mergeTexts(scratch, { base: was.content, ours: after.content, theirs: is.content });
  if (typeof content !== "string" || more.length > 0) return undefined;
  return { mode: was.mode === is.mode ? after.mode : is.mode, content };
}

/** Whether the resolver changed anything here but a conflict's own lines. */
export function hasRepairs({ before, after }: ResolvedFile): boolean {
  if (before.kind !== "text") return before.kind === "merged";
  if (!after) return true;
  const [first = "", ...rest] = before.chunks.filter((chunk) => typeof chunk === "string");
  let at = first.length;
  for (const [index, lines] of rest.entries()) {
    const start = index === rest.length - 1 ? after.content.length - lines.length : after.content.indexOf(lines, at);
    if (start < at || !after.content.startsWith(lines, start)) return true;
    at = start + lines.length;
  }
  return !after.content.startsWith(first);
}
