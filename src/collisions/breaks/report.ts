import type { FileSide } from "../compare/merge.ts";
import type { Overlap } from "../report-types.ts";

/** What a report adds for a clash of names or numbers, given each session's side. Empty for other overlaps. */
export function breakKeys(sides: readonly (FileSide & { readonly name: string })[]): Partial<Overlap> {
  const [first] = sides;
  if (!first?.part) return {};
  const parts = sides.flatMap(({ name, part }) => (part ? [[name, { does: part.does, to: part.to }] as const] : []));
  // The file that stops working.
  const { path } = sides.find(({ part }) => part?.does === "uses") ?? first;
  return { path, name: first.part.name, parts: Object.fromEntries(parts) };
}
