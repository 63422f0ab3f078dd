import { type Clash, type FileState, keyOf, keysOf } from "./file-state.ts";

/** Marks the conflicts that a resolution has brought into a file: those that it has `after` and lacked `before`. */
export function withClashes(before: FileState, after: FileState, clash: Clash): FileState {
  if (after.kind === "merged") return after;
  if (after.kind === "whole") return before.kind === "merged" ? { ...after, clash } : after;
  const known = new Set(keysOf(before));
  const marked = after.chunks.map((chunk) =>
    typeof chunk === "string" || known.has(keyOf(chunk)) ? chunk : { ...chunk, clash },
  );
  return { ...after, chunks: marked };
}

export function hasClash(state: FileState): boolean {
  if (state.kind !== "text") return state.kind === "whole" && state.clash !== undefined;
  return state.chunks.some((chunk) => typeof chunk !== "string" && chunk.clash !== undefined);
}
