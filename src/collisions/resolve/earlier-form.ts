import type { Scratch } from "../../git/scratch.ts";
import { type Conflict, mergeTexts } from "../../git/three-way.ts";
import { expand, withTokens } from "./carry-text.ts";
import { asText, conflictsIn, type FileState, fromChunks, sideOf } from "./file-state.ts";

/**
 * Settles the conflicts that a file has at one commit of a rebase, and that later commits change again. They get the
 * lines that the file will have there in the `final` state, which resolves the `finished` work's conflicts.
 */
export async function earlierForm(
  scratch: Scratch,
  state: FileState,
  finished: FileState | undefined,
  final: FileState,
): Promise<FileState> {
  if (state.kind === "merged") return state;
  const resolved = asText(final);
  if (state.kind === "whole" || !resolved) return final;
  // These two differ only at the conflicts, so git stops just there, and shows the final lines as their base.
  const ours = withTokens(state.chunks);
  const theirs = withTokens(state.chunks.map((chunk) => (typeof chunk === "string" ? chunk : NO_CONFLICT)));
  const parts = await mergeTexts(scratch, { base: sideOf(resolved.chunks, "ours"), ours, theirs });
  const later = finished?.kind === "text" ? conflictsIn(finished.chunks) : [];
  const texts = parts.map((part) =>
    typeof part === "string" ? part : withEarlierSide(part.base, conflictsIn(expand(part.ours, state.chunks)), later),
  );
  return fromChunks(state.mode, texts);
}

const NO_CONFLICT: Conflict = { base: "", ours: "", theirs: "" };

/** Where the resolver kept the branch's lines as they were, they go back to what this commit had. */
function withEarlierSide(resolved: string, conflicts: readonly Conflict[], later: readonly Conflict[]): string {
  return conflicts.reduce((text, { base, ours, theirs }) => {
    const finished = later.find((each) => each.base === base && each.ours === ours)?.theirs;
    const around = finished ? `\n${text}`.split(`\n${finished}`) : [];
    return around.length === 2 ? around.join(`\n${theirs}`).slice(1) : text;
  }, resolved);
}
