import type { StateKind } from "../../sessions/journal.ts";
import { addAll } from "../../sessions/journal.ts";
import { participants } from "../../sessions/participants.ts";
import type { Session } from "../../sessions/session.ts";
import { claimView, isHeldBy } from "./current.ts";
import { claimsAfterLandings } from "./landing.ts";
import { covers } from "./patterns.ts";
import { type Claim, claimOn } from "./records.ts";
import { stopText } from "./wording.ts";

/** The ids of the claims that have stopped this session or subagent. */
const STOPPED_BY: StateKind<Set<string>, readonly string[]> = {
  name: "claim-stops",
  isPerAgent: true,
  initial: () => new Set(),
  apply: addAll,
};

/** Why this edit is stopped, if it is. Each claim stops a session, or a subagent, once. */
export function stopEdit(session: Session, paths: readonly string[]): string | undefined {
  const { project, author } = session;
  const journal = session.journal(STOPPED_BY);
  const isNews = (claim: Claim): boolean => !isHeldBy(claim, author) && !journal.read().has(claim.id);
  const claims = claimsAfterLandings(
    project,
    (claim) => isNews(claim) && paths.some((path) => covers(claim.pattern, path)),
  );
  const hits = paths.flatMap((path) => {
    const claim = claimOn(claims, path);
    return claim && isNews(claim) ? [{ path, claim }] : [];
  });
  if (hits.length === 0) return undefined;
  // If this cannot be stored it throws, and the edit goes through: otherwise it would be stopped for ever.
  journal.add(hits.map(({ claim }) => claim.id));
  const stopped = hits.map(({ path }) => path);
  const holders = participants(project);
  const held = [...new Set(hits.map(({ claim }) => claim))].map((claim) => ({
    ...claimView(claim),
    holder: holders.find((each) => each.author === claim.holder),
  }));
  return stopText(stopped, held);
}
