import { hash } from "../../format/hash.ts";
import { redact } from "../../format/secrets.ts";
import { postNote } from "../../sessions/inbox.ts";
import { addAll, type StateKind } from "../../sessions/journal.ts";
import type { Session } from "../../sessions/session.ts";
import { shortList } from "../../text/lists.ts";
import { inline } from "../../text/quote.ts";
import { type Findings, type Side, worksIn } from "../compare/findings.ts";
import { sideName } from "../side-names.ts";
import { latestFindings } from "./latest.ts";

/** Work that a session's own was not compared with, or only in part. */
interface Gap {
  readonly key: string;
  readonly name: string;
  readonly reason: string;
}

const TOLD: StateKind<Set<string>, readonly string[]> = {
  name: "not-compared",
  isPerWorker: true,
  initial: () => new Set(),
  apply: addAll,
};

const LISTED = 4;

/** Says once, in the place of a warning, why there can be none. */
export function tellNotCompared(session: Session): void {
  const findings = latestFindings(session.project);
  const own = findings.sides.find((side) => worksIn(side, session.worker));
  const gaps = own ? gapsOf(findings, own) : [];
  if (gaps.length === 0) return;
  const journal = session.journal(TOLD);
  const fresh = gaps.filter(({ key }) => !journal.read().has(key));
  if (fresh.length === 0) return;
  const keys = fresh.map(({ key }) => key);
  const lines = fresh.slice(0, LISTED).map(({ name, reason }) => `- ${name}: ${reason}.`);
  if (fresh.length > LISTED) lines.push(`- ${fresh.length - LISTED} more, which \`khala overlaps\` lists.`);
  const names = shortList([...new Set(fresh.map(({ name }) => name))], 3);
  postNote(session, {
    key: hash(keys.join()),
    context: ["Not fully compared, so a conflict here may go untold:", ...lines].join("\n"),
    notice: `Khala: not fully compared: ${names} (${fresh[0]?.reason})`,
  });
  journal.add(keys);
}

function gapsOf({ sides, comparisons }: Findings, own: Side): Gap[] {
  const gapIn = (side: Side, problem: string | undefined): Gap[] => {
    if (!problem || side.isPending) return [];
    const name = side === own ? "your checkout" : inline(sideName(side), 80);
    return [{ key: hash(`${side.id} ${problem}`), name, reason: inline(redact(problem).text, 300) }];
  };
  const others = sides.filter((side) => side !== own);
  const hasCompany = others.some(({ kind, head }) => kind !== "main" || head !== own.head);
  // A session knows of its own rebase or merge.
  const isOwnNews = hasCompany && !own.problem?.endsWith(" is in progress");
  return [
    ...(isOwnNews ? gapIn(own, own.problem) : []),
    ...others.flatMap((side) => gapIn(side, side.problem)),
    ...comparisons.flatMap(({ sides: ids, problem }) => {
      const other = problem && ids.includes(own.id) && others.find(({ id }) => ids.includes(id));
      return other ? gapIn(other, problem) : [];
    }),
  ];
}
