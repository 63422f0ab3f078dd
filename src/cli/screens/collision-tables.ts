import { deedSummary } from "../../collisions/breaks/wording.ts";
import type { ClaimView } from "../../collisions/claims/current.ts";
import { timeLeft } from "../../collisions/claims/wording.ts";
import type { Overlap, OverlapReport } from "../../collisions/find-overlaps.ts";
import { rangesText } from "../../collisions/warnings/wording.ts";
import { oneLine } from "../../format/harmless.ts";
import { color } from "../output.ts";
import { cell, widest } from "./columns.ts";

const KINDS: Record<Overlap["kind"], string> = {
  edit: "both edit",
  add: "both add",
  delete: "deleted",
  rename: "renamed",
  binary: "binary",
  type: "file or folder",
  name: "name",
  number: "number",
  checkout: "same checkout",
  machine: "other machine",
};

function overlapRow(overlap: Overlap): string[] {
  const { path, sessions, conflict, resolved, kind, lines, paths, sides: about, name: subject = "", parts } = overlap;
  const sides = sessions.map((name) => {
    const part = parts?.[name];
    const what = part ? deedSummary(subject, part, paths[name]) : paths[name] !== path && `as ${paths[name]}`;
    return [name, remarkOn(about[name]), what, rangesText(lines[name] ?? [])].filter(Boolean).join(" ");
  });
  const verdict = conflict ? "conflict" : conflict === null ? "unknown" : kind === "checkout" ? "none" : "clean";
  return [path, resolved ? "resolved" : verdict, KINDS[kind], sides.join(" / ")];
}

function remarkOn(side: Overlap["sides"][string] | undefined): string | undefined {
  if (side?.kind === "live") return side.session && `(edited by ${side.session})`;
  if (side?.kind === "worktree") return "(no session)";
  if (side?.kind === "finished") return side.session ? `(${side.session}, finished)` : "(not landed)";
  return side?.kind === "main" ? `(landed${side.session ? ` by ${side.session}` : ""})` : undefined;
}

export function skippedText({ checkout, against, reason }: OverlapReport["skipped"][number]): string {
  return oneLine(`${checkout} was not fully compared${against ? ` with ${against}` : ""}: ${reason}`);
}

/** Empty if there are none, as is the table of claims. */
export function overlapsTable(overlaps: readonly Overlap[]): string {
  return table(["FILE", "MERGE", "KIND", "SESSIONS AND LINES"], overlaps.map(overlapRow));
}

export function claimsTable(claims: readonly ClaimView[]): string {
  const rows = claims.map(({ pattern, session, until, reason }) => [pattern, session, timeLeft(until), reason]);
  return table(["CLAIM", "SESSION", "LEFT", "REASON"], rows);
}

function table(heading: string[], rows: string[][]): string {
  if (rows.length === 0) return "";
  const all = [heading, ...rows];
  const widths = heading.map((_, column) =>
    widest(
      all.map((row) => row[column] ?? ""),
      80,
    ),
  );
  const line = (row: string[]): string =>
    row.map((text, column) => (column === row.length - 1 ? oneLine(text) : cell(text, widths[column] ?? 0))).join("  ");
  const painted = rows.map((row) => (row[1] === "conflict" ? color.red(line(row)) : line(row)));
  return [color.dim(line(heading)), ...painted].join("\n");
}
