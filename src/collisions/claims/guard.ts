import type { StateKind } from "../../sessions/journal.ts";
import { addAll } from "../../sessions/journal.ts";
import type { Session } from "../../sessions/session.ts";
import { claimView, isHeldBy, liveClaims } from "./current.ts";
import { claimOn } from "./records.ts";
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
  const claims = liveClaims(session.project);
  const journal = session.journal(STOPPED_BY);
  const hits = paths.flatMap((path) => {
    const claim = claimOn(claims, path);
    const isNews = claim && !isHeldBy(claim, session.author) && !journal.read().has(claim.id);
    return isNews ? [{ path, claim }] : [];
  });
  if (hits.length === 0) return undefined;
  // If this cannot be stored it throws, and the edit goes through: otherwise it would be stopped for ever.
  journal.add(hits.map(({ claim }) => claim.id));
  const stopped = hits.map(({ path }) => path);
  return stopText(stopped, [...new Set(hits.map(({ claim }) => claim))].map(claimView));
}
