import type { FileOverlap, FileSide } from "../compare/merge.ts";
import type { Break, Part } from "./break.ts";

const ACTIONS: Partial<Record<Part["does"], FileSide["action"]>> = {
  moves: "renames",
  deletes: "deletes",
  takes: "adds",
};

/** Adds breaks to the overlaps that git found. A file that breaks is no longer listed as clean. */
export function withBreaks(overlaps: readonly FileOverlap[], breaks: readonly Break[]): FileOverlap[] {
  const broken = breaks.map(({ kind, name, parts }): FileOverlap => {
    const side = ({ does, to, path, lines }: Part): FileSide => ({
      path,
      action: ACTIONS[does] ?? "edits",
      lines,
      origin: { blob: "", spans: [] },
      part: { name, does, to },
    });
    return { conflict: true, kind, sides: [side(parts[0]), side(parts[1])] };
  });
  const filesOf = ({ sides }: FileOverlap): string => sides.map(({ path }) => path).join("\0");
  const files = new Set(broken.map(filesOf));
  return [...overlaps.filter((overlap) => overlap.conflict || !files.has(filesOf(overlap))), ...broken];
}

export function isShownBy({ name, parts }: Break, { sides }: FileOverlap): boolean {
  return sides.every((side, index) => side.part?.name === name && side.path === parts[index]?.path);
}
