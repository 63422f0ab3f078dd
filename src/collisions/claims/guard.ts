import type { Session } from "../../sessions/session.ts";
import { claimView, isHeldBy, liveClaims } from "./current.ts";
import { claimOn } from "./records.ts";
import { stopText } from "./wording.ts";

/** Why this edit is stopped, if it is. Each claim stops a session, or a subagent, once. */
export function stopEdit(session: Session, paths: readonly string[]): string | undefined {
  const claims = liveClaims(session.project);
  const { journal } = session.reader;
  const hits = paths.flatMap((path) => {
    const claim = claimOn(claims, path);
    const isNews = claim && !isHeldBy(claim, session.author) && !journal.told.has(`claim ${claim.id}`);
    return isNews ? [{ path, claim }] : [];
  });
  if (hits.length === 0) return undefined;
  // If this cannot be stored it throws, and the edit goes through: otherwise it would be stopped for ever.
  journal.add({ told: hits.map(({ claim }) => `claim ${claim.id}`) });
  const stopped = hits.map(({ path }) => path);
  return stopText(stopped, [...new Set(hits.map(({ claim }) => claim))].map(claimView));
}
