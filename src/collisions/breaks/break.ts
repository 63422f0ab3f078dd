import type { LineRange } from "../compare/regions.ts";
import type { ChangedFile, Facts } from "./facts.ts";
import type { Removal } from "./removals.ts";

/** What one side does to bring a break about. */
export interface Deed {
  readonly does: "removes" | "renames" | "unexports" | "deletes" | "moves" | "uses" | "defines" | "takes";
  /** The new name or path, after `renames` or `moves`. */
  readonly to?: string | undefined;
}

export interface Part extends Deed {
  /** In this side's own tree. */
  readonly path: string;
  readonly lines: LineRange[];
}

/** Two changes that git merges without a conflict, into something that does not work. */
export interface Break {
  readonly kind: "name" | "number";
  /** The name, the number, or the path of a file that is moved or deleted. */
  readonly name: string;
  readonly parts: [Part, Part];
  /** Whether it is still there in a tree that merges both sides. */
  standsIn(merged: Facts): Promise<boolean>;
}

export function removingPart({ file, renamedTo: to, line }: Removal): Part {
  const { path, status } = file.change;
  return { does: to ? "renames" : "removes", to, path, lines: status === "D" ? [] : rangesOf([line]) };
}

export function definingPart({ change }: ChangedFile, line: number): Part {
  return { does: "defines", path: change.path, lines: rangesOf([line]) };
}

export function rangesOf(lines: readonly number[]): LineRange[] {
  return [...new Set(lines)].sort((a, b) => a - b).map((line) => [line, line]);
}
