import { KhalaError } from "../errors.ts";
import { redact } from "../format/secrets.ts";
import { inline } from "../text/quote.ts";
import type { Side } from "./compare/findings.ts";

/** What has landed comes first, since a conflict with it is certain. */
export const URGENCY: Record<Side["kind"], number> = { main: 0, live: 1, finished: 2, worktree: 3 };

/** Its sessions' names, or else its branch. */
export function sideName({ kind, sessions, branch, id }: Side): string {
  const names = kind === "main" ? "" : sessions.map(({ name }) => name).join("+");
  return names || redact(branch ?? id.replace(/^.*[/\\]/, "")).text;
}

/** The side that has a session or a branch of this name. Live work comes before earlier work under the same name. */
export function sideNamed(sides: readonly Side[], name: string): Side {
  const ranked = sides.toSorted((a, b) => URGENCY[a.kind] - URGENCY[b.kind]);
  const side =
    ranked.find(({ kind, sessions }) => kind !== "main" && sessions.some((session) => session.name === name)) ??
    ranked.find((each) => each.branch === name || sideName(each) === name);
  if (side) return side;
  const known = [...new Set(ranked.map(sideName))].slice(0, 12).map((each) => inline(each, 60));
  throw new KhalaError("not-found", `Khala knows of no work by "${inline(name, 80)}". It has: ${known.join(", ")}.`);
}
