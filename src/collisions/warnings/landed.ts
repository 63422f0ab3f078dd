import { redact } from "../../format/secrets.ts";
import { inline, quoted } from "../../text/quote.ts";
import type { Landing } from "../compare/findings.ts";
import type { SidedOverlap } from "../compare/meetings.ts";
import { who } from "../wording.ts";
import type { Dispute } from "./disputes.ts";

const MOST_COMMITS = 3;

/** The main line's commits behind these conflicts. Empty for any other party. */
function landingsBehind({ comparison }: Dispute, clashes: readonly SidedOverlap[]): Landing[] {
  const isBehind = ({ paths }: Landing): boolean => clashes.some(({ theirs }) => paths.includes(theirs.path));
  return (comparison.landings ?? []).filter(isBehind).slice(0, MOST_COMMITS);
}

/** What landed and whose it was, a line for each commit. */
export function landedLines(dispute: Dispute, clashes: readonly SidedOverlap[]): string[] {
  return landingsBehind(dispute, clashes).map(({ commit, subject, author, session }) => {
    const whose = session ? `the work of ${who(session)}` : `by ${quoted(redact(author).text, 60)}`;
    return `Landed: ${commit.slice(0, 8)} ${quoted(redact(subject).text, 120)}, ${whose}.`;
  });
}

/** For the user's notice: the sessions whose work it was, if any is known. */
export function landedRemark(dispute: Dispute, clashes: readonly SidedOverlap[]): string {
  const names = new Set(landingsBehind(dispute, clashes).flatMap(({ session }) => session?.name ?? []));
  return names.size > 0 ? `, where the work of ${inline([...names].join(" and "), 120)} has landed` : "";
}
