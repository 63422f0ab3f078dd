import { redact } from "../../format/secrets.ts";
import type { Meeting, SidedOverlap } from "../compare/meetings.ts";
import { sideName } from "../side-names.ts";
import type { Other } from "../wording.ts";
import { byImportance } from "./file-order.ts";

/** A session's conflicts with one other party. */
export interface Dispute extends Pick<Meeting, "comparison" | "ourSide" | "theirSide"> {
  /** Stays the same when a live session ends and leaves its work. */
  readonly key: string;
  readonly party: Other & { readonly author?: string | undefined };
  readonly open: readonly SidedOverlap[];
  readonly resolved: readonly SidedOverlap[];
}

export const MAIN_LINE = "main line";

/** One for each party, with or without conflicts. The main line's branches count as one: that with the most to say. */
export function disputesOf(meetings: readonly Meeting[]): Dispute[] {
  const disputes = new Map<string, Dispute>();
  const weight = ({ open, resolved }: Dispute): number => 2 * open.length + resolved.length;
  for (const { comparison, ourSide, theirSide, other, overlaps } of meetings) {
    const session = other ?? (theirSide.kind === "main" ? undefined : theirSide.sessions[0]);
    const key = session?.author ?? (theirSide.kind === "main" ? MAIN_LINE : theirSide.id);
    const branch = theirSide.branch && redact(theirSide.branch).text;
    const party = {
      name: session?.name ?? sideName(theirSide),
      task: session?.task ?? "",
      author: session?.author,
      branch,
    };
    const conflicts = byImportance(
      overlaps.filter(({ conflict }) => conflict),
      ({ ours }) => ours.path,
    );
    const [open, resolved] = [conflicts.filter((met) => !met.resolved), conflicts.filter((met) => met.resolved)];
    const dispute = { key, party, comparison, ourSide, theirSide, open, resolved };
    const rival = disputes.get(key);
    if (!rival || weight(dispute) > weight(rival)) disputes.set(key, dispute);
  }
  return [...disputes.values()];
}

export function pathsIn(conflicts: readonly SidedOverlap[]): string[] {
  return [...new Set(conflicts.map(({ ours }) => ours.path))];
}
